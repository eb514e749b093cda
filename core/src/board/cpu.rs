//! Choosing instructions at run time.
//!
//! A plain x86-64 build may not even use `popcnt`. Each hot function therefore passes its body to
//! [`Cpu::run`], which has a copy compiled for newer processors. Only what is inlined into that body
//! gains, so the hot helpers are all `#[inline(always)]`.

/// Proof that an instruction set is present.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `body`, which must be an `#[inline(always)]` closure, with this instruction set.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;
}

/// Work that can be compiled for any [`Cpu`].
pub trait CpuTask {
    type Output;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

#[derive(Clone, Copy)]
struct Baseline;

impl Cpu for Baseline {
    #[inline(never)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
struct Avx2;

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    fn detect() -> Option<Avx2> {
        use std::arch::is_x86_feature_detected as has;
        (has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")).then_some(Avx2)
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    #[allow(unsafe_code, reason = "docs/performance.md has the gain over the baseline copy")]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enter<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: the only way to get an `Avx2` is `detect`, which found each of these features.
        unsafe { enter(body) }
    }
}

/// Runs `task` with the best instructions of this processor, or with the baseline ones where the
/// environment sets `SYMCHESS_BASELINE_CPU`. The results are the same.
pub fn with_best_cpu<T: CpuTask>(task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    {
        static BEST: std::sync::LazyLock<Option<Avx2>> = std::sync::LazyLock::new(|| {
            Avx2::detect().filter(|_| std::env::var_os("SYMCHESS_BASELINE_CPU").is_none())
        });
        if let Some(cpu) = *BEST {
            return task.run(cpu);
        }
    }
    task.run(Baseline)
}
