package dev.ringway.proxy.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.membership.ThisProcess;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.HotKeys;
import dev.ringway.proxy.route.Routes;
import dev.ringway.proxy.server.Server;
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
            json.writeStringProperty("source", ThisProcess.host());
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
        write(Statistic.OF_POOLS, pool, json);
        for (Server server : pool.servers()) {
            json.writeObjectPropertyStart(pool.label(server));
            write(Statistic.OF_SERVERS, server, json);
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private static <T> void write(List<Statistic<T>> statistics, T source, JsonGenerator json) {
        statistics.forEach(
                each -> json.writeNumberProperty(each.name(), each.value().applyAsLong(source)));
    }

    public static String hotKeys(Map<PoolView, HotKeys.Tally> tallies) {
        return object(json -> tallies.forEach((pool, tally) -> {
            Routes routes = pool.routing().routes();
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
