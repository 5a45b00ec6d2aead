//! Pictures of results. The font is built in, so they look the same on every machine.

mod canvas;
mod caption;
mod curves;
mod frame;
mod heat_map;
mod map;
mod scale;
mod shrink;
mod surface;
mod svg;

pub(crate) use caption::{Caption, Mark};
pub(crate) use curves::{Curve, Curves, MOST_CURVES, Panel};
pub(crate) use frame::Axis;
pub(crate) use heat_map::HeatMap;
pub(crate) use map::Map;
pub(crate) use scale::{Extent, Scale};
pub(crate) use shrink::Shrunk;
pub(crate) use surface::Chart;

const MARGIN: usize = 16;
/// Between a label and what it names.
const GAP: usize = 8;
const TICK: usize = 4;
/// That of a legend's colours.
const BAR_WIDTH: usize = 20;

/// A number in at most about ten characters, with six significant digits.
pub(crate) fn short_number(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e9 if value.fract() == 0.0 => value.to_string(),
        1e-4..1e9 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_short() {
        let values = [-0.0, 0.1 + 0.2, 123_456_789.0, -2.0 / 3.0, 1.5e-12, 1e300];
        let shown = ["0", "0.3", "123456789", "-0.666667", "1.5e-12", "1e300"];
        assert_eq!(values.map(super::short_number), shown);
    }
}
