package dev.ringway.hash;

/** SplitMix64 (Steele, Lea and Flood, 2014) as pure functions, so that lookups keep no generator. */
public final class SplitMix {
    private static final long GAMMA = 0x9e3779b97f4a7c15L;

    private SplitMix() {}

    /** Scrambles a number, one to one, so that each bit of it affects every bit of the result. */
    public static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }

    /** Returns the generator's {@code n}th output from {@code seed}, counting from 1. */
    public static long draw(long seed, long n) {
        return mix(seed + n * GAMMA);
    }
}
