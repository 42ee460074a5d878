package dev.ringway.proxy;

import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.ArrayList;
import java.util.List;

/** The same few requests in either protocol. A value is null for a miss. */
enum Protocol {
    REDIS,
    MEMCACHED;

    Server server() {
        return this == REDIS ? Server.redis() : Server.memcached();
    }

    String setting() {
        return this == REDIS ? "redis: true\ncache: true\n" : "cache: true\n";
    }

    /** Returns whether it was acknowledged. */
    boolean set(RespClient client, String key, String value) {
        client.write(setting(key, value));
        return client.readLine().matches("\\+OK|STORED");
    }

    private String setting(String key, String value) {
        return this == REDIS
                ? RespClient.frame("SET", key, value)
                : "set " + key + " 0 0 " + value.length() + "\r\n" + value + "\r\n";
    }

    /** Returns how many were acknowledged. */
    long setAll(RespClient client, List<String> keys, String value) {
        StringBuilder requests = new StringBuilder();
        keys.forEach(key -> requests.append(setting(key, value)));
        client.write(requests.toString());
        return keys.stream()
                .filter(key -> client.readLine().matches("\\+OK|STORED"))
                .count();
    }

    boolean delete(RespClient client, String key) {
        client.write((this == REDIS ? "DEL " : "delete ") + key + "\r\n");
        return client.readLine().matches(":[01]|DELETED|NOT_FOUND");
    }

    String get(RespClient client, String key) {
        return getAll(client, List.of(key)).get(0);
    }

    List<String> getAll(RespClient client, List<String> keys) {
        client.write("get " + String.join("\r\nget ", keys) + "\r\n");
        List<String> values = new ArrayList<>();
        keys.forEach(key -> values.add(this == REDIS ? (String) client.readValue() : item(client)));
        return values;
    }

    private static String item(RespClient client) {
        String line = client.readLine();
        if (!line.startsWith("VALUE")) {
            return line.equals("END") ? null : line;
        }
        String value = client.readLine();
        client.readLine();
        return value;
    }

    /** Lists the keys of a server. */
    List<String> keys(RespClient server) {
        if (this == REDIS) {
            return ((List<?>) server.call("KEYS", "*"))
                    .stream().map(String::valueOf).toList();
        }
        server.write("lru_crawler metadump hash\r\n");
        List<String> keys = new ArrayList<>();
        for (String line = server.readLine(); !line.equals("END"); line = server.readLine()) {
            if (!line.startsWith("key=")) {
                return keys(server); // It is busy with another list.
            }
            keys.add(line.substring("key=".length(), line.indexOf(' ')));
        }
        return keys;
    }

    /** Returns the seconds that a key has left, or -1 for no end. */
    long life(RespClient client, String key) {
        client.write(this == REDIS ? "TTL " + key + "\r\n" : "mg " + key + " t\r\n");
        return Long.parseLong(client.readLine().replaceFirst("^(:|HD t)", ""));
    }
}
