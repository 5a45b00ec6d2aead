//! Seeded random tables and conditions, against a plain row-by-row evaluator.

use rand::prelude::*;
use star_io::Value;

use super::*;

/// The model holds each number as a whole count of 10^-SCALE.
const SCALE: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Model {
    Number(i128),
    /// Text, or a date as ISO text, which orders the same.
    Text(String),
}

/// Columns of one kind can be compared with each other.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Text,
    Date,
}

const COLUMNS: [(&str, Kind); 8] = [
    ("small", Kind::Number),
    ("cents", Kind::Number),
    ("wide", Kind::Number),
    ("round", Kind::Number),
    ("word", Kind::Text),
    ("other", Kind::Text),
    ("day", Kind::Date),
    ("due", Kind::Date),
];

fn draw(column: usize, random: &mut StdRng) -> Model {
    let mut number =
        |range: i128, power: u32| random.random_range(-range..=range) * 10i128.pow(power);
    match COLUMNS[column] {
        ("small", _) => Model::Number(number(5, SCALE)),
        ("cents", _) => Model::Number(number(600, SCALE - 2)),
        // Few values in each limb, so that high limbs tie and low ones decide.
        ("wide", _) => Model::Number(number(1, 33) + number(2, SCALE) + number(2, 1)),
        ("round", _) => Model::Number(number(300, SCALE + 3)),
        (_, Kind::Text) => {
            let length = random.random_range(1..=4);
            Model::Text(
                (0..length)
                    .map(|_| *['a', 'b', 'Z', 'é', '"', ','].choose(random).unwrap())
                    .collect(),
            )
        }
        _ => Model::Text(format!(
            "202{}-1{}-2{}",
            number(1, 0) + 1,
            number(1, 0) + 1,
            number(4, 0) + 4
        )),
    }
}

fn spell(value: &Model) -> String {
    match value {
        Model::Text(text) => text.clone(),
        Model::Number(number) => {
            let (size, one) = (number.abs(), 10i128.pow(SCALE));
            let full =
                format!("{}{}.{:012}", if *number < 0 { "-" } else { "" }, size / one, size % one);
            full.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    }
}

/// A value for each row; `None` is null, or unknown.
type PerRow<T> = Vec<Option<T>>;

struct Case {
    random: StdRng,
    rows: usize,
    columns: Vec<PerRow<Model>>,
}

impl Case {
    fn new(seed: u64, rows: usize) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let mut cell = |column: usize| {
            (column == 3 || random.random_ratio(5, 6)).then(|| draw(column, &mut random))
        };
        let columns =
            (0..COLUMNS.len()).map(|column| (0..rows).map(|_| cell(column)).collect()).collect();
        Self { random, rows, columns }
    }

    fn file(&self) -> Vec<u8> {
        let mut writer = ::csv::Writer::from_writer(Vec::new());
        writer.write_record(COLUMNS.map(|(name, _)| name)).unwrap();
        for row in 0..self.rows {
            let cells = self
                .columns
                .iter()
                .map(|column| column[row].as_ref().map(spell).unwrap_or_default());
            writer.write_record(cells).unwrap();
        }
        writer.into_inner().unwrap()
    }

    fn column_of(&mut self, kind: Kind) -> usize {
        (0..COLUMNS.len())
            .filter(|&column| COLUMNS[column].1 == kind)
            .choose(&mut self.random)
            .unwrap()
    }

    fn operand(&mut self, kind: Kind, column_in_ten: u32) -> (String, PerRow<Model>) {
        let column = self.column_of(kind);
        if self.random.random_ratio(column_in_ten, 10) {
            return (COLUMNS[column].0.to_owned(), self.columns[column].clone());
        }
        let (text, value) = match draw(column, &mut self.random) {
            _ if self.random.random_ratio(1, 20) => ("null".to_owned(), None),
            Model::Text(text) => (format!("'{text}'"), Some(Model::Text(text))),
            Model::Number(number) => {
                // A digit below any that the columns have.
                let value = Model::Number(number + [0, 0, 1, -1].choose(&mut self.random).unwrap());
                (spell(&value), Some(value))
            }
        };
        (text, vec![value; self.rows])
    }

    fn condition(&mut self, depth: usize) -> (String, PerRow<bool>) {
        if depth == 0 {
            return self.predicate();
        }
        let (left, a) = self.condition(depth - 1);
        let (right, b) = self.condition(depth - 1);
        match self.random.random_range(0..7) {
            0 | 1 => (format!("({left}) and ({right})"), and(&a, &b)),
            2 | 3 => (format!("({left}) or ({right})"), or(&a, &b)),
            4 => (
                format!("({left}) is not false"),
                a.iter().map(|a| Some(*a != Some(false))).collect(),
            ),
            _ => (format!("not ({left})"), not(&a)),
        }
    }

    fn predicate(&mut self) -> (String, PerRow<bool>) {
        let kind = COLUMNS.choose(&mut self.random).unwrap().1;
        let (x, xs) = self.operand(kind, 8);
        let ((y, ys), (z, zs)) = (self.operand(kind, 3), self.operand(kind, 1));
        let test = |others: &PerRow<Model>, holds: fn(&Model, &Model) -> bool| -> PerRow<bool> {
            xs.iter().zip(others).map(|(x, y)| Some(holds(x.as_ref()?, y.as_ref()?))).collect()
        };
        let between = and(&test(&ys, Model::ge), &test(&zs, Model::le));
        let listed = or(&test(&ys, Model::eq), &test(&zs, Model::eq));
        match self.random.random_range(0..13) {
            0 => (format!("{x} = {y}"), test(&ys, Model::eq)),
            1 => (format!("{x} <> {y}"), test(&ys, Model::ne)),
            2 => (format!("{x} < {y}"), test(&ys, Model::lt)),
            3 => (format!("{x} <= {y}"), test(&ys, Model::le)),
            4 => (format!("{x} > {y}"), test(&ys, Model::gt)),
            5 => (format!("{x} >= {y}"), test(&ys, Model::ge)),
            6 => (format!("{x} between {y} and {z}"), between),
            7 => (format!("{x} not between {y} and {z}"), not(&between)),
            8 => (format!("{x} in ({y}, {z})"), listed),
            9 => (format!("{x} not in ({y}, {z})"), not(&listed)),
            10 => (format!("{x} is null"), xs.iter().map(|x| Some(x.is_none())).collect()),
            _ => self.like(),
        }
    }

    fn like(&mut self) -> (String, PerRow<bool>) {
        let column = self.column_of(Kind::Text);
        let pattern: Vec<char> =
            (0..3).map(|_| *['%', '%', '_', 'a', 'é'].choose(&mut self.random).unwrap()).collect();
        let truth = |cell: &Option<Model>| {
            Some(is_like(&spell(cell.as_ref()?).chars().collect::<Vec<_>>(), &pattern))
        };
        (
            format!("{} like '{}'", COLUMNS[column].0, String::from_iter(&pattern)),
            self.columns[column].iter().map(truth).collect(),
        )
    }
}

fn is_like(text: &[char], pattern: &[char]) -> bool {
    match (text, pattern) {
        (_, ['%', rest @ ..]) => (0..=text.len()).any(|skip| is_like(&text[skip..], rest)),
        ([have, text @ ..], [want, rest @ ..]) => {
            (*want == '_' || want == have) && is_like(text, rest)
        }
        _ => text.is_empty() && pattern.is_empty(),
    }
}

fn not(a: &[Option<bool>]) -> PerRow<bool> {
    a.iter().map(|a| a.map(|a| !a)).collect()
}

fn and(a: &[Option<bool>], b: &[Option<bool>]) -> PerRow<bool> {
    let both = |pair| match pair {
        (&Some(false), _) | (_, &Some(false)) => Some(false),
        (&Some(true), &Some(true)) => Some(true),
        _ => None,
    };
    a.iter().zip(b).map(both).collect()
}

fn or(a: &[Option<bool>], b: &[Option<bool>]) -> PerRow<bool> {
    not(&and(&not(a), &not(b)))
}

fn check(seed: u64, rows: usize, queries: usize) {
    let mut case = Case::new(seed, rows);
    let table = table_with(case.file(), &ReadOptions::default()).unwrap();
    for round in 0..queries {
        let (condition, truth) = case.condition(round % 3);
        let (ranked, summed) =
            (case.random.random_range(0..COLUMNS.len()), case.column_of(Kind::Number));
        let (by, of, k) = (COLUMNS[ranked].0, COLUMNS[summed].0, case.random.random_range(0..40));
        let query = Query::default().filter(&condition).unwrap().min(by).max(by).sum(of).top(k, by);
        let answer = query.run(&Device::cpu(), &table).unwrap();
        let context = format!("seed {seed}, by {by}, sum {of}, where {condition}");

        let matching: Vec<_> = (0..rows).filter(|&row| truth[row] == Some(true)).collect();
        assert_eq!(answer.matches().collect::<Vec<_>>(), matching, "{context}");
        assert_eq!(answer.count(), matching.len(), "{context}");

        let values = |column: usize| {
            let cells = &case.columns[column];
            matching.iter().filter_map(move |&row| Some((cells[row].clone()?, row)))
        };
        let mut ranking: Vec<_> = values(ranked).collect();
        ranking.sort_by(|a, b| b.0.cmp(&a.0));
        let top: Vec<_> = ranking.iter().take(k).map(|(_, row)| *row).collect();
        assert_eq!(answer.top().unwrap(), top, "{context}");

        let numbers = values(summed)
            .map(|(value, _)| if let Model::Number(number) = value { number } else { 0 });
        let sum = numbers.reduce(|a, b| a + b).map(Model::Number);
        let expected = [ranking.last().map(|r| &r.0), ranking.first().map(|r| &r.0), sum.as_ref()];
        let shown = |value: Option<&Value>| {
            value.filter(|value| **value != Value::Null).map(Value::to_string)
        };
        let found = [answer.min(by), answer.max(by), answer.sum(of)].map(shown);
        assert_eq!(found, expected.map(|value| value.map(spell)), "{context}");
    }
}

#[test]
fn small_tables_agree_with_the_model() {
    for (seed, rows) in [1, 2, 63, 64, 65, 700].into_iter().enumerate() {
        check(seed as u64, rows, 200);
    }
}

#[test]
fn a_table_of_several_chunks_agrees_with_the_model() {
    check(99, 40_000, 9);
}
