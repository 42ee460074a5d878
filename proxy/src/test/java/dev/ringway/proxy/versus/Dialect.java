package dev.ringway.proxy.versus;

import dev.ringway.testing.RespClient;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The test's requests in either protocol. A key's name begins with its type. */
enum Dialect {
    REDIS,
    MEMCACHED;

    private static final List<String> REDIS_TYPES = List.of("string", "string", "list", "hash", "set", "zset");

    String key(int number) {
        // The number is not last, as FNV puts keys that differ only there on one server.
        String type = this == REDIS ? REDIS_TYPES.get(number % REDIS_TYPES.size()) : "string";
        return type + ":" + number * 7919 + ":of-the-pool";
    }

    private static String type(String key) {
        return key.substring(0, key.indexOf(':'));
    }

    static boolean isString(String key) {
        return type(key).equals("string");
    }

    /** Replaces a string, in one of the forms that clients use. */
    Write set(String key, String text, long hours) {
        long seconds = Math.max(0, hours * 3600);
        boolean plain = Math.floorMod(key.hashCode(), 2) == 0;
        String request;
        if (this == MEMCACHED) {
            request = storing("set", key, seconds, text);
        } else if (seconds == 0) {
            request = RespClient.frame(plain ? "SET" : "MSET", key, text);
        } else {
            request = plain
                    ? RespClient.frame("SET", key, text, "EX", seconds)
                    : RespClient.frame("SETEX", key, seconds, text);
        }
        return new Write(key, request, before -> new Value(List.of(text), hours));
    }

    Write delete(String key) {
        String request = this == REDIS ? RespClient.frame("DEL", key) : "delete " + key + "\r\n";
        return new Write(key, request, before -> Value.ABSENT);
    }

    /** Builds on what the key holds. */
    Write add(String key, String member) {
        String request = switch (type(key)) {
            case "list" -> RespClient.frame("RPUSH", key, member);
            case "hash" -> RespClient.frame("HSET", key, member, 1);
            case "set" -> RespClient.frame("SADD", key, member);
            case "zset" -> RespClient.frame("ZADD", key, 1, member);
            default ->
                this == REDIS ? RespClient.frame("APPEND", key, "," + member) : storing("append", key, 0, "," + member);
        };
        return new Write(key, request, before -> before.plus(member));
    }

    /** Makes a key of any type anew. */
    List<Write> create(String key, String text, long hours) {
        if (isString(key)) {
            return List.of(set(key, text, hours));
        }
        List<Write> writes = new ArrayList<>(List.of(delete(key), add(key, text), add(key, text + "+")));
        if (hours != Value.FOR_EVER) {
            writes.add(new Write(
                    key,
                    RespClient.frame("EXPIRE", key, hours * 3600),
                    before -> before.exists() ? new Value(before.members(), hours) : before));
        }
        return writes;
    }

    private static String storing(String verb, String key, long seconds, String text) {
        return verb + " " + key + " 0 " + seconds + " " + text.length() + "\r\n" + text + "\r\n";
    }

    /** Sends the writes in one pipeline, and returns for each whether it was acknowledged. */
    List<Boolean> write(int port, List<Write> writes) {
        List<Boolean> acknowledged = new ArrayList<>();
        talk(port, client -> {
            client.write(writes.stream().map(Write::request).collect(Collectors.joining()));
            writes.forEach(
                    write -> acknowledged.add(client.readLine().matches("\\+OK|:\\d+|STORED|DELETED|NOT_FOUND")));
        });
        while (acknowledged.size() < writes.size()) {
            acknowledged.add(false);
        }
        return acknowledged;
    }

    /**
     * Reads the keys in one pipeline, and leaves out those that got an error.
     *
     * @param atServer whether no proxy is in between, so that memcached can be asked for an item's life
     */
    Map<String, Value> read(int port, Collection<String> keys, boolean atServer) {
        Map<String, Value> found = new HashMap<>();
        talk(port, client -> {
            client.write(keys.stream().map(key -> reading(key, atServer)).collect(Collectors.joining()));
            for (String key : keys) {
                (this == REDIS ? fromRedis(client) : fromMemcached(client)).ifPresent(value -> found.put(key, value));
            }
        });
        return found;
    }

    private String reading(String key, boolean atServer) {
        if (this == MEMCACHED) {
            return atServer ? "mg " + key + " v t\r\n" : "get " + key + "\r\n";
        }
        String request = switch (type(key)) {
            case "list" -> RespClient.frame("LRANGE", key, 0, -1);
            case "hash" -> RespClient.frame("HKEYS", key);
            case "set" -> RespClient.frame("SMEMBERS", key);
            case "zset" -> RespClient.frame("ZRANGE", key, 0, -1);
            default -> RespClient.frame("GET", key);
        };
        return request + RespClient.frame("TTL", key);
    }

    private static Optional<Value> fromRedis(RespClient client) {
        Object content = client.readValue();
        long seconds = client.readValue() instanceof Long told ? told : -2;
        if (content instanceof List<?> members) {
            return Optional.of(Value.found(members.stream().map(String::valueOf).toList(), seconds));
        }
        String text = content == null ? "" : content.toString();
        return text.startsWith("-") ? Optional.empty() : Optional.of(Value.found(parts(text), seconds));
    }

    private static Optional<Value> fromMemcached(RespClient client) {
        String line = client.readLine();
        if (line.startsWith("VA ")) {
            long seconds = Long.parseLong(line.substring(line.indexOf(" t") + 2));
            return Optional.of(Value.found(parts(client.readLine()), seconds));
        }
        if (line.startsWith("VALUE ")) {
            Value value = new Value(parts(client.readLine()), Value.UNTOLD);
            client.readLine();
            return Optional.of(value);
        }
        return line.matches("END?") ? Optional.of(Value.ABSENT) : Optional.empty();
    }

    private static List<String> parts(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
    }

    private static void talk(int port, Consumer<RespClient> exchange) {
        try (RespClient client = new RespClient(port)) {
            exchange.accept(client);
        } catch (UncheckedIOException e) {
            // To a client, a lost connection is an error for each request that was not answered.
        }
    }
}
