use super::*;

record! {
    struct Seven<F> {
        first: [F; 6],
        last: F,
    }
}

const AWKWARD: [f32; 9] = [0.0, -0.0, 1.5, -1.5, 1e-40, 3e38, f32::NEG_INFINITY, 0.1, 7.0];

#[inline(always)]
fn every_operation<F: Lanes>(a: F, b: F) -> [F; 10] {
    let mask = (a.simd_lt(b) | a.simd_eq(b)) & !b.simd_le(-a);
    [
        a + b,
        a * b - 0.3,
        a.div_or_zero(b),
        a.abs().sqrt(),
        a.copysign(b),
        a.simd_min(b),
        a.simd_max(b),
        select(mask, a, b),
        a.integer_value(),
        a.simd_min(F::splat(7.0)).simd_max(F::splat(-1.0)).integer_bits(),
    ]
}

#[test]
fn every_lane_has_the_bits_of_a_single_float() {
    #[derive(Clone, Copy)]
    struct Compare;
    impl Kernel for Compare {
        type Output = ();

        #[inline(always)]
        fn run<F: Lanes>(self) {
            for shift in 0..AWKWARD.len() * AWKWARD.len() {
                let (a, b) = (|lane| AWKWARD[(lane + shift) % 9], |lane| AWKWARD[(lane + shift) / 9 % 9]);
                let all = every_operation(F::from_fn(a), F::from_fn(b));
                let below = F::from_fn(a).simd_lt(F::from_fn(b)).bits();
                for lane in 0..F::LEN {
                    assert_eq!(below >> lane & 1 == 1, a(lane) < b(lane));
                    for (wide, single) in all.iter().zip(every_operation(a(lane), b(lane))) {
                        let wide = wide.lane(lane);
                        assert!(wide.to_bits() == single.to_bits() || wide.is_nan() && single.is_nan());
                    }
                }
            }
        }
    }
    at_every_width(Compare);
}

#[test]
fn records_go_into_lanes_and_come_out_whole() {
    #[derive(Clone, Copy)]
    struct Reverse;
    impl Kernel for Reverse {
        type Output = ();

        #[inline(always)]
        fn run<F: Lanes>(self) {
            let mut records = [Seven::<f32>::zero(); MAX_LANES];
            floats_mut(&mut records).iter_mut().zip(0..).for_each(|(float, k)| *float = k as f32);
            let all: Seven<F> = gather(&records[..], |lane| lane as u32, |record| record);
            scatter(all, &mut super::Shared::new(&mut records), |lane| (F::LEN - 1 - lane) as u32, |record| record);
            for lane in 0..F::LEN {
                assert_eq!(all.last.lane(lane), (7 * lane + 6) as f32);
                let expected: Vec<f32> = (7 * lane..7 * lane + 7).map(|k| k as f32).collect();
                assert_eq!(records[F::LEN - 1 - lane].numbers(), expected);
            }
        }
    }
    at_every_width(Reverse);
}
