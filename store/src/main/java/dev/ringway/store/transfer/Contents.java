package dev.ringway.store.transfer;

import java.time.Instant;

/** What a backup holds: each key as it was at some moment from {@code started} to {@code finished}. */
public record Contents(String cluster, Instant started, Instant finished, long keys) {}
