package dev.ringway.store.status;

import dev.ringway.replication.host.Counter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What one node says of itself at one moment, as the fields of {@code INFO ringway}. A field that is missing or no
 * number counts as 0, so nodes of different releases can be shown together.
 */
public record Vitals(Map<String, String> fields) {
    /** The seconds between the figures of {@link #recentLoad}. */
    public static final int SAMPLE_SECONDS = 2;

    private static final String CLUSTER = "cluster";
    private static final String SUSPECTS = "suspects";
    private static final String AWAITED = "awaited";
    private static final String RECENT_LOAD = "recent_load";
    private static final String FORWARDED = "forwarded";

    public Vitals {
        fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    public static Vitals of(
            String cluster,
            Map<Vital, Long> figures,
            Map<Counter, Long> counters,
            long forwarded,
            Collection<Long> suspects,
            Collection<Long> awaited,
            List<Long> recentLoad) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put(CLUSTER, cluster);
        figures.forEach((vital, figure) -> fields.put(vital.label(), figure.toString()));
        fields.put(FORWARDED, Long.toString(forwarded));
        counters.forEach((counter, total) -> fields.put(label(counter), total.toString()));
        fields.put(SUSPECTS, joined(suspects));
        fields.put(AWAITED, joined(awaited));
        fields.put(RECENT_LOAD, joined(recentLoad));
        return new Vitals(fields);
    }

    public static String label(Counter counter) {
        return counter.name().toLowerCase(Locale.ROOT);
    }

    public List<String> lines() {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + ":" + field.getValue())
                .toList();
    }

    public String cluster() {
        return fields.getOrDefault(CLUSTER, "");
    }

    public long get(Vital vital) {
        return number(vital.label());
    }

    public boolean is(Vital vital) {
        return get(vital) != 0;
    }

    public long count(Counter counter) {
        return number(label(counter));
    }

    /** Returns how many jobs the node has sent on to their coordinators. */
    public long forwarded() {
        return number(FORWARDED);
    }

    /** Returns the members that the node does not hear. */
    public List<Long> suspects() {
        return numbers(SUSPECTS);
    }

    /** Returns the members that the node has not heard yet, and that may still be starting. */
    public List<Long> awaited() {
        return numbers(AWAITED);
    }

    /** Returns the commands a second of the last minutes, oldest first. */
    public List<Long> recentLoad() {
        return numbers(RECENT_LOAD);
    }

    private long number(String field) {
        return numbers(field).stream().findFirst().orElse(0L);
    }

    private List<Long> numbers(String field) {
        return Arrays.stream(fields.getOrDefault(field, "").split(",", -1))
                .filter(text -> !text.isEmpty()
                        && text.length() < 19
                        && text.chars().allMatch(digit -> digit >= '0' && digit <= '9'))
                .map(Long::valueOf)
                .toList();
    }

    private static String joined(Collection<Long> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
