//! The CUDA text of a kernel: the fixed files, and between them what describes its passes.

use std::collections::BTreeSet;

use super::butterfly;
use super::exchange::{Exchange, Share};
use super::kernel::Kernel;
use super::pass::{Digit, Form, Pass, Side};
use super::tables::{Table, Tables};
use super::tile::{Stage, Tile};
use super::tuning::Target;

pub(super) const ENTRY: &str = "star_fft";
/// The part that only a card can run.
pub(super) const CARD: &str = include_str!("kernels/card.cuh");
const FIXED: [&str; 4] = [
    include_str!("kernels/complex.cuh"),
    include_str!("kernels/sides.cuh"),
    include_str!("kernels/tile.cuh"),
    include_str!("kernels/launch.cuh"),
];
pub(super) const CLEARING_THREADS: usize = 256;

/// The kernel that prepares the counters of fused passes.
pub(super) fn clearing() -> String {
    file(["float", "u32"], [CLEARING_THREADS, 1], "", "clear_counters")
}

/// The text of a kernel. The tables that it needs are added to `tables`.
pub(super) fn text(kernel: &Kernel, tables: &mut Tables, target: &Target) -> String {
    let stages = kernel.passes.iter().flat_map(|(_, tile)| &tile.stages);
    let radices: BTreeSet<_> = stages.map(|stage| stage.radix).collect();
    let mut parts: Vec<_> = radices.into_iter().map(butterfly::text).collect();
    let mut writer = Writer { kernel, tables, target };
    parts.extend((0..kernel.passes.len()).map(|i| writer.pass(i)));

    let names: Vec<_> = (0..kernel.passes.len()).map(|i| format!("Pass{i}")).collect();
    let (names, lag, ring) = (names.join(", "), kernel.lag, kernel.ring);
    let body = match kernel.fusion {
        Some(_) => format!("run_fused<{lag}, {ring}, {names}>"),
        None => format!("run_alone<{names}>"),
    };
    let most = |(pass, _): &(Pass, Tile)| pass.line_count().max(2 * pass.from.len.max(pass.to.len));
    let index = if kernel.passes.iter().all(|pass| most(pass) < 1 << 31) { "u32" } else { "u64" };
    let real = if target.is_double { "double" } else { "float" };
    file([real, index], [kernel.block.threads, kernel.block.resident], &parts.join("\n"), &body)
}

fn file([real, index]: [&str; 2], [threads, blocks]: [usize; 2], own: &str, body: &str) -> String {
    let fixed = FIXED.join("\n");
    format!(
        "typedef {real} Real;\n\n{CARD}\ntypedef {index} Index;\nconstexpr u32 THREADS = {threads};\n\n\
         {fixed}\n{own}\nKERNEL(THREADS, {blocks}) {ENTRY}(const Arguments arguments) {{\n  \
         await_turn();\n  {body}(arguments);\n}}\n"
    )
}

struct Writer<'a> {
    kernel: &'a Kernel,
    tables: &'a mut Tables,
    target: &'a Target,
}

impl Writer<'_> {
    fn pass(&mut self, i: usize) -> String {
        let kernel = self.kernel;
        let own @ (pass, tile) = &kernel.passes[i];
        let unit_lines = kernel.fusion.map(|fusion| fusion.unit_lines(pass));
        let is_short = |lines: usize| !lines.is_multiple_of(tile.width);

        let mut members = vec![
            format!(
                "u32 LEN = {}, WIDTH = {}, EXCHANGED = {}",
                pass.len(),
                tile.width,
                tile.exchanged
            ),
            format!("u32 STAGE_COUNT = {}, AHEAD = {}", tile.stages.len(), kernel.lines_ahead),
            format!(
                "bool HAS_SHORT_TILES = {}",
                unit_lines.into_iter().chain([pass.line_count()]).any(is_short)
            ),
            format!("bool TURNS = {}", pass.turn_order.is_some()),
        ];
        members.extend(unit_lines.map(|lines| {
            format!("u32 UNIT_LINES = {lines}, UNIT_TILES = {}", kernel.unit_tiles(own))
        }));
        members.extend(self.table_places(pass));
        // The cache should keep what fused passes hand on, and a convolution's long tables.
        let convolves = pass.filter.is_some();
        let streams =
            kernel.fusion.is_some() || convolves || pass.from.is_chirped || pass.to.is_chirped;
        let outermost = if streams { "STREAMED" } else { "CACHED" };
        let reading = if i > 0 { "HANDED_OVER" } else { outermost };
        let writing = if i + 1 < kernel.passes.len() { "CACHED" } else { outermost };
        let (point, [reads_flat, writes_flat]) = (pass.point, flat_sides(pass));
        members.push(side("FROM", &pass.from, reading, [point.from, point.from_index], reads_flat));
        members.push(side("TO", &pass.to, writing, [point.to, point.to_index], writes_flat));
        let stages: String = tile.stages.iter().map(|stage| self.stage(stage, convolves)).collect();
        members.push(format!("Stage STAGES[] = {{\n{stages}  }}"));

        let members: String =
            members.iter().map(|x| format!("  static constexpr {x};\n")).collect();
        format!("struct Pass{i} {{\n{members}\n{}}};\n", self.line_function(pass))
    }

    fn table_places(&mut self, pass: &Pass) -> Vec<String> {
        let mut places = Vec::new();
        let mut roots = |name: &str, order: usize, count: usize| {
            let [coarse, fine, bits] = self.tables.roots(order, count);
            places.push(format!("Roots {name} = {{{coarse}, {fine}, {bits}}}"));
        };
        if let Some(order) = pass.turn_order {
            roots("TURN_ROOTS", order, order);
        }
        let sides = [pass.from, pass.to];
        if let Some(side) =
            sides.iter().find(|x| [Form::PackedSpectrum, Form::Untangled].contains(&x.form))
        {
            let is_paired = pass.to.form == Form::Untangled;
            roots("REAL_ROOTS", 2 * side.len, if is_paired { side.len / 2 } else { side.len } + 1);
        }
        if let Some(&Side { len, .. }) = sides.iter().find(|side| side.is_chirped) {
            places.push(format!("u64 CHIRP = {}", self.tables.place(Table::Chirp { len })));
        }
        if let Some(convolution) = pass.filter.clone() {
            places.push(format!("u64 FILTER = {}", self.tables.place(Table::Filter(convolution))));
        }
        places
    }

    fn stage(&mut self, stage: &Stage, convolves: bool) -> String {
        let Stage { radix, done, share: Share { is_across, .. }, filters, reloads, exchange } =
            *stage;
        let Exchange { group, line_step, group_step, point_step, .. } = exchange;
        let twiddles = self.tables.place(Table::Twiddles { radix, done });
        let multiplies = self.target.multiplies_twiddles(radix * done, convolves);
        format!(
            "    {{{radix}, {done}, {is_across}, {filters}, {multiplies}, {reloads}, {twiddles}, \
             {{{group}, {line_step}, {group_step}, {point_step}}}}},\n"
        )
    }

    /// The function that takes a line's number apart into its digits.
    fn line_function(&self, pass: &Pass) -> String {
        const FIELDS: [&str; 6] = ["from", "to", "from_index", "to_index", "turn", "filter"];
        let part_lines = pass.line_count() / self.kernel.fusion.map_or(1, |fusion| fusion.parts);
        let rings = FIELDS.iter().zip([pass.from, pass.to]).filter(|(_, side)| side.is_ring);
        let in_ring = |(field, Side { scratch_reals, .. })| {
            let parts = self.kernel.ring_parts();
            format!("line.{field} = number / {part_lines}u % {parts}u * u64({scratch_reals});")
        };
        let mut statements: Vec<_> = rings.map(in_ring).collect();
        if pass.to.form == Form::Untangled && pass.point.to_index > 1 {
            statements.push(format!("number = pair_with_mirror<{}>(number);", pass.point.to_index));
        }
        let digits = merged(pass.lines.clone());
        for (i, digit) in digits.iter().enumerate() {
            // The slowest digit needs no bound, so one kernel serves any size of batch.
            let is_slowest = i + 1 == digits.len();
            let value =
                if is_slowest { "number".into() } else { format!("number % {}u", digit.len) };
            let weights = FIELDS.iter().zip(digit.weights()).filter(|&(_, weight)| weight > 0);
            statements.extend(weights.map(|(field, weight)| {
                let unit = if FIELDS[..2].contains(field) { "u64" } else { "Index" };
                format!("line.{field} += {value} * {unit}({weight});")
            }));
            statements.extend((!is_slowest).then(|| format!("number /= {}u;", digit.len)));
        }
        let statements: String = statements.iter().map(|x| format!("    {x}\n")).collect();
        format!(
            "  static DEVICE Line line(Index number) {{\n    Line line = {{}};\n{statements}    return line;\n  }}\n"
        )
    }
}

/// Joins each digit to the one before it, where it only continues that one.
fn merged(mut digits: Vec<Digit>) -> Vec<Digit> {
    digits.dedup_by(|next, last| {
        let continues = last.coarsened(last.len, 1).weights() == next.weights();
        last.len *= if continues { next.len } else { 1 };
        continues
    });
    digits
}

/// For each side, whether every line continues the one before it, and needs nothing but copying.
fn flat_sides(pass: &Pass) -> [bool; 2] {
    let [line] = merged(pass.lines.clone())[..] else { return [false; 2] };
    let continued = pass.point.coarsened(pass.len(), 1);
    let is_plain = |side: Side| side.form == Form::Complex && !side.is_chirped && !side.is_ring;
    [
        is_plain(pass.from) && line.from == continued.from,
        is_plain(pass.to) && line.to == continued.to && pass.turn_order.is_none(),
    ]
}

fn side(
    name: &str,
    side: &Side,
    caching: &str,
    [step, index_step]: [usize; 2],
    is_flat: bool,
) -> String {
    let Side { len, stride, period, gap, is_vector, is_outermost, is_chirped, .. } = side;
    let form = match side.form {
        Form::Complex => "COMPLEX",
        Form::Real => "REAL",
        Form::HalfSpectrum => "HALF_SPECTRUM",
        Form::PackedSpectrum => "PACKED_SPECTRUM",
        Form::Untangled => "UNTANGLED",
    };
    format!(
        "Side {name} = {{{form}, {caching}, {step}, {index_step}, {len}, {stride}, {period}, {gap}, \
         {is_vector}, {is_outermost}, {is_chirped}, {is_flat}}}"
    )
}
