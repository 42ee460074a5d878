package dev.ringway.store.frontend;

import dev.ringway.net.frontend.Clients;
import dev.ringway.net.frontend.Service;
import dev.ringway.net.resp.Request;
import dev.ringway.store.peer.Monotonic;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The text of {@code INFO}. */
final class Info {
    private static final List<String> SECTIONS =
            List.of("Server", "Clients", "Memory", "Persistence", "Stats", "Replication", "Cluster", "Ringway");

    private Info() {}

    static String text(Backend backend, Request request) {
        boolean all = request.count() == 1
                || Stream.of("all", "default", "everything").anyMatch(word -> asks(request, word));
        return SECTIONS.stream()
                .filter(section -> all || asks(request, section.toLowerCase(Locale.ROOT)))
                .map(section -> "# " + section + "\r\n" + String.join("\r\n", lines(section, backend)) + "\r\n")
                .collect(Collectors.joining("\r\n"));
    }

    private static boolean asks(Request request, String section) {
        return IntStream.range(1, request.count()).anyMatch(at -> request.is(at, section));
    }

    private static List<String> lines(String section, Backend backend) {
        Clients.Counts clients = backend.clients().counts();
        Runtime jvm = Runtime.getRuntime();
        return switch (section) {
            case "Server" ->
                List.of(
                        "redis_version:" + Service.REDIS_VERSION,
                        "server_name:ringway",
                        "redis_mode:cluster",
                        "process_id:" + ProcessHandle.current().pid(),
                        "uptime_in_seconds:" + Monotonic.millis() / 1000);
            case "Clients" ->
                List.of(
                        "connected_clients:" + clients.connected(),
                        "maxclients:" + backend.clients().limits().connections());
            case "Memory" ->
                List.of(
                        "used_memory:" + (jvm.totalMemory() - jvm.freeMemory()),
                        "maxmemory:0",
                        "maxmemory_policy:noeviction");
            case "Persistence" -> List.of("loading:0", "aof_enabled:1");
            case "Stats" -> List.of("total_connections_received:" + clients.accepted());
            case "Replication" -> List.of("role:master", "connected_slaves:0");
            case "Cluster" -> List.of("cluster_enabled:1");
            default -> backend.vitals().get().lines();
        };
    }
}
