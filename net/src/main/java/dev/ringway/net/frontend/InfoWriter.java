package dev.ringway.net.frontend;

import dev.ringway.net.resp.Request;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The text of {@code INFO}: the sections that a request asks for, starting with the fields that every server gives. */
public final class InfoWriter {
    public static final String KEYSPACE = "Keyspace";

    private static final int MOST_NAMES = 100;

    private final Set<String> names;
    private final Map<String, List<String>> sections = new LinkedHashMap<>();

    /** Keeps nothing of the request. {@code mode} is that of the {@link Service}. */
    public InfoWriter(Request request, Clients clients, String mode) {
        names = IntStream.range(1, Math.min(request.count(), MOST_NAMES))
                .mapToObj(at -> request.excerpt(at).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        Clients.Counts counts = clients.counts();
        Runtime jvm = Runtime.getRuntime();
        add(
                "Server",
                "redis_version:" + Service.REDIS_VERSION,
                "server_name:ringway",
                "redis_mode:" + mode,
                "process_id:" + ProcessHandle.current().pid(),
                "uptime_in_seconds:" + ManagementFactory.getRuntimeMXBean().getUptime() / 1000);
        add(
                "Clients",
                "connected_clients:" + counts.connected(),
                "maxclients:" + clients.limits().connections(),
                "blocked_clients:" + clients.blocked.sum());
        add("Memory", "used_memory:" + (jvm.totalMemory() - jvm.freeMemory()));
        add("Persistence", "loading:0");
        add(
                "Stats",
                "total_connections_received:" + counts.accepted(),
                "total_commands_processed:" + clients.requests.sum(),
                "rejected_connections:" + clients.rejected.sum());
        add("Replication", "role:master", "connected_slaves:0");
        add("Cluster", "cluster_enabled:" + (mode.equals("cluster") ? 1 : 0));
    }

    /** Returns whether the request asks for a section by its name. */
    public boolean names(String section) {
        return names.contains(section.toLowerCase(Locale.ROOT));
    }

    /** Returns whether a section will be shown, so that one that is costly need not be made. */
    public boolean wants(String section) {
        return names.isEmpty()
                || Stream.of(section, "default", "all", "everything").anyMatch(this::names);
    }

    /** Adds lines of the form {@code name:value} to a section, if it is wanted. */
    public InfoWriter add(String section, String... lines) {
        if (wants(section)) {
            sections.computeIfAbsent(section, first -> new ArrayList<>()).addAll(List.of(lines));
        }
        return this;
    }

    /** Adds the number of keys. Monitors need {@code expires} to be a number, and would believe a 0. */
    public InfoWriter addKeys(long keys) {
        return keys == 0 ? add(KEYSPACE) : add(KEYSPACE, "db0:keys=" + keys + ",expires=-1,avg_ttl=0");
    }

    public String text() {
        return sections.entrySet().stream()
                .map(section -> Stream.concat(Stream.of("# " + section.getKey()), section.getValue().stream())
                        .collect(Collectors.joining("\r\n", "", "\r\n")))
                .collect(Collectors.joining("\r\n"));
    }
}
