//! A field, two operands and a selection of rows, each with its model, in all their forms.

use star_machine::{Device, Field, Row, Scalar, Slice, Table};

use super::data::{self, BLOCK_LENS, DENSITIES, Density, PERIOD, Random, SMALL_LENS, SPREADS};
use super::expect;
use super::kind::Kind;
use super::sampling::sampled;
use crate::model::Format;

/// Runs `check(&Case<T>)` on the usual cases of some types. What an operation does depends on a
/// type only by its sign and its limit, so these stand for all; `element_types` has the rest.
macro_rules! for_each_case {
    ($device:expr, $check:ident) => {{
        for_each_case!($device, $check, u8, i16, u32, i64, star_machine::Word)
    }};
    ($device:expr, $check:ident, $($type:ty),*) => {{
        $($crate::support::case::each::<$type>($device, $check);)*
    }};
}

/// Evaluates `$body` with the operand, or the rows, in the form that the case has.
macro_rules! with {
    ($operand:ident = $other:expr, $rows:ident in $case:expr => $body:expr) => {
        with!($operand = $other => with!($rows in $case => $body))
    };
    ($operand:ident = $other:expr => $body:expr) => {
        match $other.given() {
            $crate::support::case::Given::Host($operand) => $body,
            $crate::support::case::Given::Single($operand) => $body,
            $crate::support::case::Given::Field($operand) => $body,
        }
    };
    ($rows:ident in $case:expr => $body:expr) => {
        match (&$case.mask, ..) {
            (Some($rows), _) => $body,
            (None, $rows) => $body,
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Host,
    /// A scalar, or a table's word.
    Single,
    Field,
}

pub const FORMS: [Form; 3] = [Form::Host, Form::Single, Form::Field];

pub enum Given<T: Kind> {
    Host(T::Host),
    Single(T::OnDevice),
    Field(Field<T>),
}

pub struct Other<T: Kind> {
    given: Given<T>,
    pub width: usize,
}

impl<T: Kind> Other<T> {
    pub fn given(&self) -> Given<T> {
        match &self.given {
            Given::Host(number) => Given::Host(*number),
            Given::Single(single) => Given::Single(single.clone()),
            Given::Field(field) => Given::Field(field.clone()),
        }
    }

    fn new(device: &Device, plan: &Plan, form: Form, numbers: &[i128]) -> Self {
        let (number, width) = (numbers.first().copied().unwrap_or(0), plan.other_width);
        let (given, width) = match form {
            Form::Host => (Given::Host(T::host(number)), T::FULL.width_of(number)),
            Form::Single => {
                let (single, width) = T::single(device, number, width);
                (Given::Single(single), width)
            }
            Form::Field => {
                let table = data::periodic_table(device, plan.len, width, numbers);
                (Given::Field(T::of_table(table)), width)
            }
        };
        Self { given, width }
    }
}

/// All that determines a case.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub len: usize,
    /// The data repeats after this many rows.
    pub period: usize,
    pub width: usize,
    pub other_width: usize,
    pub forms: [Form; 2],
    pub spread: data::Spread,
    /// `None` stands for `..`.
    pub density: Option<Density>,
    pub seed: usize,
}

/// One row of a case: the field's number, those of the two operands, and whether it is selected.
#[derive(Clone, Copy)]
pub struct Line {
    pub x: i128,
    pub y: i128,
    pub z: i128,
    pub selected: bool,
}

pub struct Model {
    pub plan: Plan,
    pub format: Format,
    /// One period.
    pub lines: Vec<Line>,
}

impl Model {
    #[track_caller]
    pub fn marks(&self, actual: &Slice, rule: &dyn Fn(&Line) -> bool) {
        let period: Vec<bool> = self.lines.iter().map(rule).collect();
        expect::periodic_slice(actual, self.plan.len, &period);
    }

    /// `actual` has `width` columns, and holds what `rule` gives, modulo `2^width`.
    #[track_caller]
    pub fn holds<U: Row>(&self, actual: &Field<U>, width: usize, rule: &dyn Fn(&Line) -> i128) {
        self.table_holds(&actual.columns(..), width, rule);
    }

    /// As `holds`, unless `width` passes `limit`, which must be an error.
    #[track_caller]
    pub fn holds_within<U: Row>(
        &self,
        actual: &Field<U>,
        [width, limit]: [usize; 2],
        rule: &dyn Fn(&Line) -> i128,
    ) {
        if width > limit {
            return expect::overflow(actual.check(), width, limit);
        }
        self.holds(actual, width, rule);
    }

    #[track_caller]
    fn table_holds(&self, actual: &Table, width: usize, rule: &dyn Fn(&Line) -> i128) {
        let period: Vec<i128> = self.lines.iter().map(rule).collect();
        expect::periodic_table(actual, self.plan.len, width, &period);
    }

    pub fn column(&self, part: fn(&Line) -> i128) -> Vec<i128> {
        self.lines.iter().map(part).collect()
    }

    fn new(plan: Plan, signed: bool) -> Self {
        let random = &mut Random::new(plan.seed);
        let len = plan.len.min(plan.period);
        let format = Format { width: plan.width, signed };
        let x = random.numbers(len, format, plan.spread);
        let other_format = Format { width: plan.other_width, signed };
        let [y, z] = plan.forms.map(|form| operand(random, &x, form, other_format));
        let selected = random.bits(len, plan.density.unwrap_or(Density::Full));
        let line = |i: usize| Line { x: x[i], y: y[i], z: z[i], selected: selected[i] };
        Self { plan, format, lines: (0..len).map(line).collect() }
    }
}

/// An operand for each row. Many equal their row or nearly do, or no search would go deep.
fn operand(random: &mut Random, x: &[i128], form: Form, format: Format) -> Vec<i128> {
    let spread = random.pick(&[data::Spread::Uniform, data::Spread::Edges]);
    let mut numbers = random.numbers(if form == Form::Field { x.len() } else { 1 }, format, spread);
    for (i, number) in numbers.iter_mut().enumerate().take(x.len()) {
        let row = if form == Form::Field { x[i] } else { random.pick(x) };
        match random.below(4) {
            0 => *number = format.wrap(row),
            1 => *number = format.wrap(row ^ (1 << random.below(format.width))),
            _ => {}
        }
    }
    data::repeated(&numbers, x.len())
}

pub struct Case<T: Kind> {
    pub field: Field<T>,
    pub y: Other<T>,
    pub z: Other<T>,
    pub mask: Option<Slice>,
    pub model: Model,
}

/// Runs `check` on the case that `plan` describes.
pub fn run<T: Kind>(device: &Device, plan: Plan, check: fn(&Case<T>)) {
    describe!("{} {plan:?}", std::any::type_name::<T>());
    let model = Model::new(plan, T::FULL.signed);
    let selected: Vec<bool> = model.lines.iter().map(|line| line.selected).collect();
    let x = model.column(|line| line.x);
    let case = Case {
        field: T::of_table(data::periodic_table(device, plan.len, plan.width, &x)),
        y: Other::new(device, &plan, plan.forms[0], &model.column(|line| line.y)),
        z: Other::new(device, &plan, plan.forms[1], &model.column(|line| line.z)),
        mask: plan.density.map(|_| data::slice(device, &data::repeated(&selected, plan.len))),
        model,
    };
    check(&case);
    // No procedure changes its inputs.
    case.model.holds(&case.field, plan.width, &|line| line.x);
}

pub fn each<T: Kind>(device: &Device, check: fn(&Case<T>)) {
    for plan in sampled(plans(T::FULL.width, T::LIMIT)) {
        run(device, plan, check);
    }
}

/// Each length with each form of operand; the short ones with a narrower, an equal and a wider one.
pub fn plans(full_width: usize, seed: usize) -> Vec<Plan> {
    let random = &mut Random::new(seed);
    let widths = [1, 3, full_width / 2 + 1, full_width];
    let densities: Vec<_> = DENSITIES.map(Some).into_iter().chain([None, None]).collect();
    let mut plans = Vec::new();
    for len in SMALL_LENS.into_iter().chain(BLOCK_LENS) {
        let short = len < 1000;
        for form in if short { FORMS.repeat(3) } else { vec![FORMS[len % 3]] } {
            let (low, high) = (random.below(3), random.below(3));
            let (low, high) = (widths[low.min(high)], widths[low.max(high) + 1]);
            let any = random.pick(&widths);
            let (width, other_width) = [(high, low), (any, any), (low, high)][plans.len() / 3 % 3];
            plans.push(Plan {
                len,
                period: PERIOD,
                width,
                other_width,
                forms: [form, random.pick(&FORMS)],
                spread: random.pick(&SPREADS),
                density: random.pick(&densities),
                seed: random.below(1 << 32),
            });
        }
    }
    plans
}

/// An index on the device, as a search leaves one.
pub fn found(device: &Device, index: usize) -> Scalar<Option<usize>> {
    Slice::mask(device, index + 1, index..).first()
}
