//! Types, instruction set, procedures and CPU back end of star-machine.
