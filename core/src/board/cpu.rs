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

#[derive(Clone, Copy)]
pub struct Baseline;

impl Cpu for Baseline {
    #[inline(never)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// The instruction set that every geometry has a copy for.
#[cfg(target_arch = "x86_64")]
pub type Fast = Avx2;
#[cfg(not(target_arch = "x86_64"))]
pub type Fast = Baseline;

#[cfg(not(target_arch = "x86_64"))]
impl Baseline {
    pub fn detect() -> Option<Baseline> {
        Some(Baseline)
    }
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    /// `None` also where the environment sets `SYMCHESS_BASELINE_CPU`. The results are the same.
    pub fn detect() -> Option<Avx2> {
        use std::arch::is_x86_feature_detected as has;
        static IS_PRESENT: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            let is_wanted = std::env::var_os("SYMCHESS_BASELINE_CPU").is_none();
            is_wanted && has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
        });
        IS_PRESENT.then_some(Avx2(()))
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

/// Calls `body`, which must be an `#[inline(always)]` closure, with this processor's best instructions.
#[inline(always)]
pub fn vectorised<R>(body: impl FnOnce() -> R) -> R {
    match Fast::detect() {
        Some(cpu) => cpu.run(body),
        None => Baseline.run(body),
    }
}
