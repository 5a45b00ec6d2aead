//! What a program must know of its ranks even when it is built without MPI.

/// The variables in which each launcher gives a process its rank, and the number of ranks.
const VARIABLES: [(&str, &str); 4] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    // MPICH, Intel MPI and their kin.
    ("PMI_RANK", "PMI_SIZE"),
    // A batch script has a SLURM_PROCID and SLURM_NTASKS too, but only `srun` makes a step.
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
    // PMIx has no variable for the number.
    ("PMIX_RANK", "SLURM_NTASKS"),
];

/// The place that a launcher such as `mpirun` gave this process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// Its number, from 0.
    pub rank: usize,
    /// How many processes were started.
    pub size: usize,
}

/// How one rank's work ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It did its part.
    Succeeded,
    /// It has an error of its own, and this exit code, which is not 0.
    Failed(u8),
    /// It stopped because another rank failed.
    Stopped,
}

impl Launch {
    /// Reads the environment. `None` if no launcher started this process.
    pub fn detect() -> Option<Self> {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let number = |name| variable(name)?.trim().parse().ok();
        VARIABLES.iter().find_map(|&(rank, size)| {
            Some(Self { rank: number(rank)?, size: number(size)? }).filter(|l| l.rank < l.size)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(environment: &str) -> Option<(usize, usize)> {
        let variable = |name: &str| {
            let mut pairs = environment.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|&(key, _)| key == name).map(|(_, value)| value.to_owned())
        };
        Launch::from_variables(variable).map(|launch| (launch.rank, launch.size))
    }

    #[test]
    fn each_launcher_is_recognised_and_the_innermost_counts() {
        assert_eq!(place("PMI_RANK=2 PMI_SIZE=3"), Some((2, 3)));
        assert_eq!(place("PMIX_RANK=1 SLURM_NTASKS=4"), Some((1, 4)));
        let srun = "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2";
        assert_eq!(place(srun), Some((1, 2)));
        let mpirun = format!("{srun} OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8");
        assert_eq!(place(&mpirun), Some((5, 8)));
    }

    #[test]
    fn a_batch_script_or_a_stray_variable_is_no_launch() {
        for environment in [
            "",
            "SLURM_PROCID=0 SLURM_NTASKS=4",
            "PMI_RANK=1",
            "PMI_RANK=3 PMI_SIZE=3",
            "PMI_RANK=-1 PMI_SIZE=3",
        ] {
            assert_eq!(place(environment), None, "{environment}");
        }
    }
}
