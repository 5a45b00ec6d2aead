//! Transforms of a device's arrays, at once and captured.

use star_core::control::{for_range, if_else, when};
use star_core::{Array, Device, ErrorKind, Field, Program, Scalar};
use star_fft::{Complex, Plan, Scaling, Transform};

use crate::support::case::{complex, real};
use crate::support::{assert_close, noise, widened};

on_every_device!(
    arrays_agree_with_the_oracle,
    a_clone_never_sees_a_transform_in_place,
    a_program_gives_what_its_function_does,
    a_program_keeps_its_arguments_and_constants,
    loops_and_choices_transform_their_state,
    bit_slices_feed_a_transform,
    an_error_fails_the_capture,
);

type Signal = Array<Complex<f32>>;

const SHAPE: [usize; 2] = [64, 64];
const LEN: usize = SHAPE[0] * SHAPE[1];

fn plan_on(device: &Device) -> Plan<f32> {
    Transform::new(&SHAPE).scaling(Scaling::Ortho).plan(device).unwrap()
}

fn signal(device: &Device, seed: u64) -> Signal {
    Array::from_values(device, &noise(LEN, seed)).unwrap()
}

#[track_caller]
fn assert_same(found: &Signal, expected: &Signal) {
    assert!(found.to_vec().unwrap() == expected.to_vec().unwrap());
}

fn arrays_agree_with_the_oracle(device: &Device) {
    let (case, plan) = (complex(&SHAPE).scaled(Scaling::Ortho), plan_on(device));
    let (oracle, values, input) =
        (case.oracle(), widened(&noise::<f32>(LEN, 1)), signal(device, 1));
    let (mut forward, mut inverse) = (input.duplicate(), input.duplicate());
    plan.forward_in_place(&mut forward);
    plan.inverse_in_place(&mut inverse);
    for found in [plan.forward(&input), forward] {
        assert_close(&found.to_vec().unwrap(), &oracle.forward(&values));
    }
    for found in [plan.inverse(&input), inverse] {
        assert_close(&found.to_vec().unwrap(), &oracle.inverse(&values));
    }

    let case = real(&[45, 27]);
    let (plan, oracle) = (case.transform().plan_real::<f64>(device).unwrap(), case.oracle());
    let [forward, inverse] = oracle.samples::<f64>();
    let numbers: Vec<f64> = forward.input.iter().map(|x| x.re).collect();
    let spectrum = plan.forward(&Array::from_values(device, &numbers).unwrap());
    assert_close(&spectrum.to_vec().unwrap(), &forward.expected);
    let numbers = plan.inverse(&Array::from_values(device, &inverse.input).unwrap());
    let numbers: Vec<_> = numbers.to_vec().unwrap().into_iter().map(Complex::from).collect();
    assert_close::<f64>(&numbers, &inverse.expected);
}

fn a_clone_never_sees_a_transform_in_place(device: &Device) {
    let plan = plan_on(device);
    let function = |input: &Signal| {
        let mut data = plan.forward(input);
        let before = data.clone();
        plan.forward_in_place(&mut data);
        (before, data)
    };
    let input = signal(device, 1);
    let (spectrum, mut twice) = (plan.forward(&input), plan.forward(&input));
    plan.forward_in_place(&mut twice);
    let program = Program::capture(device, &input, function).unwrap();
    for (before, after) in [function(&input), program.run(&input).unwrap()] {
        assert_same(&before, &spectrum);
        assert_same(&after, &twice);
    }

    let (mut lent, kept) = (spectrum.clone(), spectrum.to_vec().unwrap());
    plan.run_in_place(star_fft::Direction::Forward, &mut lent).unwrap();
    assert_same(&lent, &twice);
    assert!(spectrum.to_vec().unwrap() == kept);
}

fn a_program_gives_what_its_function_does(device: &Device) {
    let plan = plan_on(device);
    let function = |input: &Signal| {
        let _unused = plan.inverse(input);
        let mut data = plan.forward(&plan.forward(input));
        plan.inverse_in_place(&mut data);
        (data, plan.forward(input))
    };
    let program = Program::capture(device, &signal(device, 1), function).unwrap();
    let passes = program.passes();
    let count = |step: &str| passes.matches(step).count();
    assert_eq!([count("= fft(t"), count("<- inverse_fft()"), count("= ")], [2, 1, 2], "{passes}");
    assert!(passes.contains(&format!("`inverse_in_place` at {}", file!())), "{passes}");

    let input = signal(device, 2);
    let before = device.stats().round_trips;
    let (found, expected) = (program.run(&input).unwrap(), function(&input));
    assert_eq!(device.stats().round_trips, before);
    assert_same(&found.0, &expected.0);
    assert_same(&found.1, &expected.1);
}

fn a_program_keeps_its_arguments_and_constants(device: &Device) {
    let (input, constant) = (signal(device, 1), signal(device, 2));
    let function = |input: &Signal| {
        // The program outlives this plan.
        let (plan, mut pair) = (plan_on(device), [input.clone(), constant.clone()]);
        pair.iter_mut().for_each(|data| plan.forward_in_place(data));
        pair
    };
    let program = Program::capture(device, &input, function).unwrap();
    for _ in 0..2 {
        let (found, expected) = (program.run(&input).unwrap(), function(&input));
        found.iter().zip(&expected).for_each(|(found, expected)| assert_same(found, expected));
    }
    assert_same(&input, &signal(device, 1));
    assert_same(&constant, &signal(device, 2));
}

fn loops_and_choices_transform_their_state(device: &Device) {
    let plan = plan_on(device);
    let function = |state: &mut (Signal, Signal), turns: &Scalar<usize>| {
        for_range(&Scalar::new(device, 0)..turns, state, |state, turn| {
            if_else(
                turn.eq(1),
                &mut state.0,
                |data| *data = plan.inverse(data),
                |data| plan.forward_in_place(data),
            );
            when(turn.eq(2), state, |(data, kept)| *kept = data.clone());
        });
    };
    let start = (signal(device, 1), signal(device, 2));
    let program = Program::capture_update(device, &start, 0_usize, function).unwrap();
    for turns in [0, 1, 2, 5] {
        let (mut expected, mut state) = (start.clone(), start.clone());
        for turn in 0..turns {
            match turn {
                1 => expected.0 = plan.inverse(&expected.0),
                _ => plan.forward_in_place(&mut expected.0),
            }
            if turn == 2 {
                expected.1 = expected.0.duplicate();
            }
        }
        program.update(&mut state, turns).unwrap();
        assert_same(&state.0, &expected.0);
        assert_same(&state.1, &expected.1);
    }
    assert_same(&start.0, &signal(device, 1));
}

fn bit_slices_feed_a_transform(device: &Device) {
    let case = real(&[100]).times(5);
    let plan = case.transform().plan_real::<f32>(device).unwrap();
    let samples: Vec<f32> = noise(500, 1).iter().map(|x| x.re).collect();
    let field = Field::from_values(device, &samples).unwrap();
    let backwards = |field: &Field<f32>| plan.forward(&field.reverse().to_array());
    let spectrum = Program::capture(device, &field, backwards).unwrap().run(&field).unwrap();

    let signal: Vec<_> = samples.iter().rev().map(|&x| f64::from(x).into()).collect();
    assert_close(&spectrum.to_vec().unwrap(), &case.oracle().forward(&signal));
}

fn an_error_fails_the_capture(device: &Device) {
    let (plan, short) = (plan_on(device), Signal::zeros(device, 7));
    let error = Program::capture(device, &short, |short| plan.forward(short)).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Mismatch { left: LEN, right: 7, .. }), "{error}");
    assert_eq!(error.location().unwrap().line(), line!() - 2);

    let lent = |input: &Signal| {
        _ = plan.run(star_fft::Direction::Forward, input, &mut vec![Complex::ZERO; LEN]);
    };
    let error = Program::capture(device, &signal(device, 1), lent).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Capture(_)), "{error}");
    assert_eq!(error.location().unwrap().file(), file!());
}
