//! The devices for a job on a graph: the CPU, or this process's share of the machine's GPUs.

use star_machine::io::{GraphAnswer, PreparedGraphQuery};
use star_machine::{Device, DeviceKind, Options};

use crate::failure::Failure;
use crate::global::GlobalArgs;

/// The place of this process among the ranks on its machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub index: usize,
    pub count: usize,
}

impl Seat {
    pub const ALONE: Self = Self { index: 0, count: 1 };

    /// Its own among so many `cards`, which are dealt round, and how many ranks use each of those.
    fn deal(self, cards: usize) -> (Vec<usize>, usize) {
        let first = self.index % cards;
        ((first..cards).step_by(self.count).collect(), (self.count - first).div_ceil(cards))
    }
}

/// The choice of devices, which for `auto` has to wait until the graph is read.
pub struct Cards<'a> {
    global: &'a GlobalArgs,
    seat: Seat,
    stages: usize,
    named: Option<Devices>,
}

/// The device of a job, and more GPUs for its ring.
pub struct Devices {
    first: Device,
    more: Vec<Device>,
}

impl<'a> Cards<'a> {
    /// A device that was named is opened at once, so that its absence shows before a long read.
    pub fn start(global: &'a GlobalArgs, seat: Seat, stages: usize) -> Result<Self, Failure> {
        let cards = Self { global, seat, stages, named: None };
        let named = (global.device != "auto").then(|| cards.open(&global.device)).transpose()?;
        Ok(Self { named, ..cards })
    }

    /// The devices that were named, or else GPUs if some work and the job repays their start.
    pub fn choose(
        mut self,
        repays_gpu: impl FnOnce() -> Result<bool, Failure>,
    ) -> Result<Devices, Failure> {
        match self.named.take() {
            Some(named) => Ok(named),
            None if repays_gpu()? => self.open("cuda").or_else(|_| self.open("cpu")),
            None => self.open("cpu"),
        }
    }

    fn open(&self, name: &str) -> Result<Devices, Failure> {
        let single = || Ok(Devices { first: self.global.open(name)?, more: Vec::new() });
        if name == "cpu" || self.seat == Seat::ALONE && self.stages == 1 {
            return single();
        }
        let mut cards = star_machine::devices().devices;
        cards.retain(|card| card.kind != DeviceKind::Cpu && (name == "cuda" || card.name == name));
        if cards.is_empty() {
            // Opening it tells what is missing.
            return single();
        }
        let (own, users) = self.seat.deal(cards.len());
        let open = |index: usize| {
            // Ranks that share a card would each take all of it. The rest is for their contexts.
            let share = (users > 1).then_some(cards[index].memory / users / 8 * 7);
            let limit = share.into_iter().chain(self.global.memory_limit).min();
            let options = limit.into_iter().fold(Options::default(), Options::memory_limit);
            star_machine::open_with(&cards[index].name, &options)
        };
        let more = own.iter().copied().take(self.stages).skip(1).map(open);
        Ok(Devices { first: open(own[0])?, more: more.collect::<Result<_, _>>()? })
    }
}

impl Devices {
    /// Answers `query` on them.
    pub fn run<'g>(&self, query: PreparedGraphQuery<'g>) -> Result<GraphAnswer<'g>, Failure> {
        let query = self.more.iter().fold(query, PreparedGraphQuery::also_on);
        query.run(&self.first).map_err(Failure::of_input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_are_dealt_round_and_shared_only_if_too_few() {
        let deal = |index, count, cards| Seat { index, count }.deal(cards);
        assert_eq!(deal(0, 1, 3), (vec![0, 1, 2], 1));
        assert_eq!([deal(0, 2, 5), deal(1, 2, 5)], [(vec![0, 2, 4], 1), (vec![1, 3], 1)]);
        assert_eq!(deal(1, 2, 1), (vec![0], 2));
        let three_on_two = [0, 1, 2].map(|index| deal(index, 3, 2));
        assert_eq!(three_on_two, [(vec![0], 2), (vec![1], 1), (vec![0], 2)]);
    }
}
