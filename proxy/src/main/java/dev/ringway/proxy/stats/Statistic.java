package dev.ringway.proxy.stats;

import dev.ringway.proxy.server.Server;
import dev.ringway.proxy.server.Traffic.Count;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** One of twemproxy's statistics, of a pool or of a server. */
public record Statistic<T>(String name, String meaning, ToLongFunction<T> value) {
    static final List<Statistic<PoolView>> OF_POOLS = List.of(
            new Statistic<>(
                    "client_eof",
                    "clients that have left",
                    pool -> pool.clients().ended()),
            new Statistic<>(
                    "client_err",
                    "clients refused, cut off or lost",
                    pool -> pool.clients().failed()),
            new Statistic<>(
                    "client_connections",
                    "clients connected now",
                    pool -> pool.clients().connected()),
            new Statistic<>("server_ejects", "times a server was ejected", PoolView::ejections),
            new Statistic<>(
                    "forward_error",
                    "errors and misses because of a server",
                    pool -> pool.routing().failures()),
            new Statistic<>(
                    "fragments",
                    "parts of requests that were split",
                    pool -> pool.routing().fragments()));

    static final List<Statistic<Server>> OF_SERVERS = List.of(
            traffic("server_eof", "connections that it closed", Count.CLOSES),
            traffic("server_err", "connections that broke", Count.ERRORS),
            traffic("server_timedout", "connections that timed out", Count.TIMEOUTS),
            traffic("server_connections", "connections open now", Count.CONNECTIONS),
            new Statistic<>(
                    "server_ejected_at",
                    "its last ejection, in microseconds since 1970",
                    server -> server.health().ejectedAtMillis() * 1000),
            traffic("requests", "requests sent", Count.REQUESTS),
            traffic("request_bytes", "their bytes", Count.REQUEST_BYTES),
            traffic("responses", "replies received", Count.REPLIES),
            traffic("response_bytes", "their bytes", Count.REPLY_BYTES),
            new Statistic<>("in_queue", "always 0: requests are queued as bytes, not one by one", server -> 0),
            traffic("in_queue_bytes", "bytes that wait to be sent", Count.UNSENT_BYTES),
            traffic("out_queue", "requests that await their replies", Count.AWAITED),
            new Statistic<>("out_queue_bytes", "always 0: a request that has been sent is not kept", server -> 0));

    private static Statistic<Server> traffic(String name, String meaning, Count count) {
        return new Statistic<>(name, meaning, server -> server.traffic().get(count));
    }

    /** Returns each name with its meaning, laid out as {@code nutcracker -D} does. */
    public static String describeAll() {
        return "pool stats:\n" + describe(OF_POOLS) + "\nserver stats:\n" + describe(OF_SERVERS);
    }

    private static String describe(List<? extends Statistic<?>> statistics) {
        return statistics.stream()
                .map(statistic -> "  %-20s\"%s\"%n".formatted(statistic.name(), statistic.meaning()))
                .collect(Collectors.joining());
    }
}
