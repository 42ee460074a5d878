package dev.ringway.cluster;

/**
 * How fast each node of a store may send copies during a change. Immutable.
 *
 * @param bytesPerSecond a limit, unless this is one of the constants
 */
public record Throttle(long bytesPerSecond) {
    /** Each node picks its own pace, and makes way for its clients. */
    public static final Throttle AUTO = new Throttle(-1);

    public static final Throttle PAUSE = new Throttle(0);
    public static final Throttle NONE = new Throttle(Long.MAX_VALUE);

    public Throttle {
        if (bytesPerSecond < -1) {
            throw new IllegalArgumentException("a throttle cannot be " + bytesPerSecond + " bytes a second");
        }
    }

    /** Reads what {@link #toString} writes, and throws an {@link IllegalArgumentException} for other text. */
    public static Throttle parse(String text) {
        return switch (text) {
            case "auto" -> AUTO;
            case "pause" -> PAUSE;
            case "none" -> NONE;
            default -> new Throttle(Long.parseLong(text));
        };
    }

    /** Returns whether it is a number of bytes, and none of the constants. */
    public boolean isRate() {
        return bytesPerSecond > 0 && !equals(NONE);
    }

    /** Returns {@code auto}, {@code pause}, {@code none} or the bytes a second. */
    @Override
    public String toString() {
        if (isRate()) {
            return Long.toString(bytesPerSecond);
        }
        return equals(AUTO) ? "auto" : equals(PAUSE) ? "pause" : "none";
    }
}
