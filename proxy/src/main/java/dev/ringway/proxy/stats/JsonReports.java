package dev.ringway.proxy.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.membership.ThisProcess;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.HotKeys;
import dev.ringway.proxy.route.Routes;
import dev.ringway.proxy.server.Server;
import dev.ringway.proxy.server.Traffic;
import dev.ringway.proxy.server.Traffic.Count;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** twemproxy's statistics, with its names so that its collectors go on working, and the hottest keys. */
public final class JsonReports {
    private static final JsonFactory JSON = new JsonFactory();

    private JsonReports() {}

    public static String statistics(List<PoolView> pools) {
        return object(json -> {
            json.writeStringProperty("service", "nutcracker");
            json.writeStringProperty("source", ThisProcess.author().replaceFirst(".*@", ""));
            json.writeStringProperty("version", "0.5.0");
            json.writeNumberProperty(
                    "uptime", ManagementFactory.getRuntimeMXBean().getUptime() / 1000);
            json.writeNumberProperty("timestamp", System.currentTimeMillis() / 1000);
            json.writeNumberProperty(
                    "total_connections",
                    pools.stream().mapToLong(pool -> pool.clients().accepted()).sum());
            json.writeNumberProperty(
                    "curr_connections",
                    pools.stream().mapToLong(pool -> pool.clients().connected()).sum());
            pools.forEach(pool -> write(pool, json));
        });
    }

    private static void write(PoolView pool, JsonGenerator json) {
        json.writeObjectPropertyStart(pool.name());
        json.writeNumberProperty("client_eof", pool.clients().ended());
        json.writeNumberProperty("client_err", pool.clients().failed());
        json.writeNumberProperty("client_connections", pool.clients().connected());
        json.writeNumberProperty(
                "server_ejects",
                pool.servers().stream()
                        .mapToLong(server -> server.health().ejections())
                        .sum());
        json.writeNumberProperty("forward_error", pool.router().failures());
        json.writeNumberProperty("fragments", pool.router().fragments());
        for (Server server : pool.servers()) {
            Traffic traffic = server.traffic();
            json.writeObjectPropertyStart(pool.label(server));
            json.writeNumberProperty("server_eof", traffic.get(Count.CLOSES));
            json.writeNumberProperty("server_err", traffic.get(Count.ERRORS));
            json.writeNumberProperty("server_timedout", traffic.get(Count.TIMEOUTS));
            json.writeNumberProperty("server_connections", traffic.get(Count.CONNECTIONS));
            json.writeNumberProperty("server_ejected_at", server.health().ejectedAtMillis() * 1000);
            json.writeNumberProperty("requests", traffic.get(Count.REQUESTS));
            json.writeNumberProperty("request_bytes", traffic.get(Count.REQUEST_BYTES));
            json.writeNumberProperty("responses", traffic.get(Count.REPLIES));
            json.writeNumberProperty("response_bytes", traffic.get(Count.REPLY_BYTES));
            json.writeNumberProperty("in_queue", 0); // Requests are queued as bytes, not one by one.
            json.writeNumberProperty("in_queue_bytes", traffic.get(Count.UNSENT_BYTES));
            json.writeNumberProperty("out_queue", traffic.get(Count.AWAITED));
            json.writeNumberProperty("out_queue_bytes", 0); // A request that has been sent is not kept.
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    public static String hotKeys(Map<PoolView, HotKeys.Tally> tallies) {
        return object(json -> tallies.forEach((pool, tally) -> {
            Routes routes = pool.router().routes();
            json.writeObjectPropertyStart(pool.name());
            json.writeNumberProperty("requests", tally.requests());
            json.writeArrayPropertyStart("keys");
            for (Map.Entry<String, Long> hot : tally.keys()) {
                byte[] key = Bytes.of(hot.getKey());
                json.writeStartObject();
                json.writeStringProperty("key", new String(key, UTF_8));
                json.writeNumberProperty("requests", hot.getValue());
                json.writeStringProperty(
                        "server",
                        routes.owner(routes.position(key, 0, key.length)).name());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }));
    }

    private static String object(Consumer<JsonGenerator> fields) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            json.writeStartObject();
            fields.accept(json);
            json.writeEndObject();
        }
        return text.toString();
    }
}
