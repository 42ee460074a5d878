package dev.ringway.scenario;

/** A probability: exact, or an estimate with its 95% interval. */
public record Chance(double value, double low, double high, boolean exact) {
    private static final double Z = 1.959964;

    static Chance exactly(double value) {
        return new Chance(value, value, value, true);
    }

    /** Wilson's interval, which stays honest when there are few hits or none. */
    static Chance sampled(long hits, long trials) {
        double value = (double) hits / trials;
        double spread = Z * Z / trials;
        double middle = (value + spread / 2) / (1 + spread);
        double half = Math.sqrt(spread * (value * (1 - value) + spread / 4)) / (1 + spread);
        return new Chance(value, hits == 0 ? 0 : middle - half, hits == trials ? 1 : middle + half, false);
    }
}
