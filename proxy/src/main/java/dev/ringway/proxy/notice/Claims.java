package dev.ringway.proxy.notice;

import java.util.List;

/**
 * What other proxies' notices say of one server. While there are any, it may hold values that they have overwritten.
 *
 * @param away whether one of them runs and cannot reach it
 * @param abandoned the notices of those that have gone, and taken their lists of missed keys with them
 */
public record Claims(boolean any, boolean away, List<Entry> abandoned) {
    public static final Claims NONE = new Claims(false, false, List.of());
}
