//! The rectangle that data is drawn in, with its axes.

use std::ops::Range;

use super::canvas::{Colour, INK, LINE_HEIGHT, text_width, widest};
use super::scale::Ruler;
use super::surface::{Point, Surface};
use super::{GAP, MARGIN, TICK};

const GRID: Colour = [230; 3];
/// The pixels that a number on an axis has to itself, across and down.
const TICK_ROOM: (usize, usize) = (56, 30);

/// The room to the left of a frame, for a title and numbers of ten characters.
pub(super) const LEFT: usize = MARGIN + LINE_HEIGHT + 2 * GAP + 70;
/// The room below a frame, for numbers and a title.
pub(super) const BELOW: usize = 2 * GAP + 2 * LINE_HEIGHT + MARGIN;

/// An axis with data at even steps.
pub(crate) struct Axis {
    pub title: String,
    pub first: f64,
    pub step: f64,
    pub len: usize,
}

impl Axis {
    /// Round numbers and their places, with `spare` steps beyond the data at either end.
    pub(super) fn ticks(&self, most: usize, spare: f64) -> Ticks {
        let at = |steps: f64| self.first + steps * self.step;
        let finest = if self.step == 1.0 { 1.0 } else { 0.0 };
        Ruler::linear(at(-spare), at((self.len - 1) as f64 + spare)).ticks(most, finest)
    }

    /// The steps that fall in each of `parts` even parts, if there are no more parts than steps.
    pub(super) fn part(&self, part: usize, parts: usize) -> Range<usize> {
        part * self.len / parts..(part + 1) * self.len / parts
    }
}

/// Numbers, each with its place from 0 to 1.
pub(super) type Ticks = Vec<(f64, String)>;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Frame {
    pub fn right(self) -> usize {
        self.left + self.width
    }

    pub fn bottom(self) -> usize {
        self.top + self.height
    }

    /// How many numbers fit across, and how many down.
    pub fn room_for_ticks(self) -> (usize, usize) {
        (self.width / TICK_ROOM.0, self.height / TICK_ROOM.1)
    }

    /// The point at these places from 0 to 1, counted from the middle of the bottom left pixel.
    pub fn point(self, across: f64, up: f64) -> Point {
        let x = self.left as f64 + across * (self.width - 1) as f64;
        [x + 0.5, self.top as f64 + (1.0 - up) * (self.height - 1) as f64 + 0.5]
    }

    fn pixel(self, across: f64, up: f64) -> [usize; 2] {
        self.point(across, up).map(|coordinate| coordinate as usize)
    }

    pub fn draw_border(self, surface: &mut dyn Surface) {
        let (xs, ys) = (self.left - 1..self.right() + 1, self.top - 1..self.bottom() + 1);
        for (x, y) in [(xs.start, ys.start), (self.right(), self.bottom())] {
            surface.fill(xs.clone(), y..y + 1, INK);
            surface.fill(x..x + 1, ys.clone(), INK);
        }
    }

    pub fn draw_grid(self, surface: &mut dyn Surface, across: &Ticks, up: &Ticks) {
        for [x, _] in across.iter().map(|tick| self.pixel(tick.0, 0.0)) {
            surface.fill(x..x + 1, self.top..self.bottom(), GRID);
        }
        for [_, y] in up.iter().map(|tick| self.pixel(0.0, tick.0)) {
            surface.fill(self.left..self.right(), y..y + 1, GRID);
        }
    }

    pub fn label_below(self, surface: &mut dyn Surface, ticks: &Ticks, title: &str) {
        let top = self.bottom() + GAP;
        let mut free_from = 0;
        for (place, number) in ticks {
            let ([x, _], width) = (self.pixel(*place, 0.0), text_width(number));
            surface.fill(x..x + 1, self.bottom()..self.bottom() + TICK + 1, INK);
            if x - width / 2 >= free_from {
                surface.text(x - width / 2, top, number);
                free_from = x + width / 2 + GAP;
            }
        }
        let left = (self.left + self.width / 2).saturating_sub(text_width(title) / 2);
        surface.text(left, top + LINE_HEIGHT + GAP, title);
    }

    pub fn label_left(self, surface: &mut dyn Surface, ticks: &Ticks, title: &str) {
        for (place, number) in ticks {
            let [_, y] = self.pixel(0.0, *place);
            surface.fill(self.left - TICK - 1..self.left, y..y + 1, INK);
            surface.text(
                (self.left - GAP).saturating_sub(text_width(number)),
                y - LINE_HEIGHT / 2,
                number,
            );
        }
        self.title_upwards(surface, MARGIN, title);
    }

    pub fn label_right(self, surface: &mut dyn Surface, ticks: &Ticks, title: &str) {
        for (place, number) in ticks {
            let [_, y] = self.pixel(0.0, *place);
            surface.fill(self.right()..self.right() + TICK + 1, y..y + 1, INK);
            surface.text(self.right() + GAP, y - LINE_HEIGHT / 2, number);
        }
        let numbers = widest(ticks.iter().map(|tick| &*tick.1));
        self.title_upwards(surface, self.right() + 2 * GAP + numbers, title);
    }

    fn title_upwards(self, surface: &mut dyn Surface, x: usize, title: &str) {
        surface.upward_text(x, self.top + (self.height + text_width(title)) / 2, title);
    }
}
