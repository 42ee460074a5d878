package dev.ringway.store.transfer;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.transport.Address;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.client.Endpoint;
import dev.ringway.store.client.InfoText;
import dev.ringway.store.client.Login;
import dev.ringway.store.client.RedisLink;
import dev.ringway.store.client.ServerException;
import dev.ringway.store.client.ServerException.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running Redis or Valkey, or a cluster of them, that is only read from. */
public final class RedisSource implements AutoCloseable {
    private static final Pattern DATABASE = Pattern.compile("db(\\d{1,9}):keys=(\\d{1,18})");
    private static final long SAME_TIME_MILLIS = 1000;

    private final Address seedAddress;
    private final Login login;
    private final int database;
    private final Map<Address, String> runs = new HashMap<>();
    private final Endpoint seed;
    private final boolean hasInfo;
    private final boolean isStore;
    private final boolean clustered;

    /** Connects to the server, or to any one server of a cluster. */
    public RedisSource(Address address, Login login, int database) {
        seedAddress = address;
        this.login = login;
        this.database = database;
        seed = connect(address);
        Optional<Map<String, String>> about =
                seed.attempt(link -> info(link, "server")).map(InfoText::fields);
        hasInfo = about.isPresent();
        isStore = "ringway".equals(about.orElse(Map.of()).get("server_name"));
        // Any node of a Ringway store serves all its keys, except at its address for cluster clients.
        boolean whole = isStore && !"cluster".equals(about.orElse(Map.of()).get("address_kind"));
        clustered = !whole && seed.attempt(RedisSource::isInCluster);
    }

    /** Returns a section of {@code INFO}, unless that command is renamed or denied. */
    private static Optional<String> info(RedisLink link, String section) {
        link.send(Request.of("INFO", section));
        Frame reply = link.read();
        if (reply.isError() && RedisLink.isPassing(reply.text())) {
            throw link.refusal("INFO", reply.text());
        }
        return reply.isError() ? Optional.empty() : Optional.of(reply.text());
    }

    private static boolean isInCluster(RedisLink link) {
        Optional<String> section = info(link, "cluster");
        if (section.isPresent()) {
            return "1".equals(InfoText.fields(section.get()).get("cluster_enabled"));
        }
        // Only a node of a cluster minds that these two keys have different slots.
        link.send(Request.of("EXISTS", "a", "b"));
        Frame reply = link.read();
        if (reply.isError() && !reply.text().matches("(CROSSSLOT|CLUSTERDOWN) .*")) {
            throw link.refusal("EXISTS", reply.text());
        }
        return reply.isError();
    }

    private Endpoint connect(Address address) {
        return new Endpoint(List.of(address), login, link -> {
            // A cursor means nothing to a server that has restarted.
            String run = InfoText.fields(info(link, "server").orElse("")).getOrDefault("run_id", "");
            if (!runs.computeIfAbsent(address, first -> run).equals(run)) {
                throw new ServerException(Kind.LASTING, address + ": it has restarted, so keys may have been missed");
            }
            if (database != 0) {
                link.call("SELECT", Integer.toString(database));
            }
        });
    }

    /** Returns whether it answers {@code INFO}. Without that, neither a restart nor other databases are noticed. */
    public boolean hasInfo() {
        return hasInfo;
    }

    /** Returns how many keys each other database holds. */
    public Map<Integer, Long> otherDatabases() {
        Map<Integer, Long> others = new TreeMap<>();
        for (Address server : servers(owners())) {
            try (Endpoint endpoint = connect(server)) {
                Matcher line = DATABASE.matcher(
                        endpoint.attempt(link -> info(link, "keyspace").orElse("")));
                while (line.find()) {
                    others.merge(Integer.valueOf(line.group(1)), Long.valueOf(line.group(2)), Long::sum);
                }
            }
        }
        others.remove(database);
        return others;
    }

    /** Reads every key, with deadlines by a clock that is {@code clockAhead} milliseconds ahead of this machine's. */
    void readAll(long clockAhead, Consumer<Entry> sink, BiConsumer<byte[], String> leftOut) {
        List<Address> owners = owners();
        for (Address server : servers(owners)) {
            try (Endpoint endpoint = connect(server)) {
                new KeyReader(endpoint, isStore, expiry(endpoint, clockAhead), sink, leftOut).readAll();
            }
        }
        // A slot may have gone from a server that was yet to be read to one that had been.
        if (!owners().equals(owners)) {
            throw resharding(seedAddress);
        }
    }

    private static KeyReader.Expiry expiry(Endpoint server, long clockAhead) {
        boolean knowsDeadlines = server.attempt(link -> {
            link.send(Request.of("PEXPIRETIME", ""));
            Frame reply = link.read();
            return !reply.isError() || reply.text().startsWith("MOVED");
        });
        if (!knowsDeadlines) { // Before Redis 7.
            return new KeyReader.Expiry(
                    "PTTL", SAME_TIME_MILLIS, left -> System.currentTimeMillis() + clockAhead + left);
        }
        long skew = clockAhead - server.clockAhead();
        return Math.abs(skew) < SAME_TIME_MILLIS
                ? KeyReader.Expiry.EXACT
                : new KeyReader.Expiry(KeyReader.Expiry.EXACT.command(), 0, deadline -> deadline + skew);
    }

    private static List<Address> servers(List<Address> owners) {
        return owners.stream().distinct().toList();
    }

    /** Returns each slot's primary, or the one server. */
    private List<Address> owners() {
        if (!clustered) {
            return List.of(seedAddress);
        }
        Address[] owners = new Address[SlotTable.SLOTS];
        for (Frame run : seed.attempt(link -> link.call("CLUSTER", "SLOTS")).items()) {
            List<Frame> parts = run.items();
            List<Frame> primary = parts.get(2).items();
            // A node that does not know its own address leaves it out.
            boolean unnamed = primary.get(0).isNull() || primary.get(0).text().matches("\\??");
            Arrays.fill(
                    owners,
                    (int) parts.get(0).integer(),
                    (int) parts.get(1).integer() + 1,
                    new Address(unnamed ? seedAddress.host() : primary.get(0).text(), (int)
                            primary.get(1).integer()));
        }
        int unserved = Arrays.asList(owners).indexOf(null);
        if (unserved >= 0) {
            throw new ServerException(Kind.LASTING, seedAddress + ": no node of its cluster serves slot " + unserved);
        }
        List<Address> bySlot = List.of(owners);
        servers(bySlot).forEach(this::requireAtRest);
        return bySlot;
    }

    // Only a node's own line of CLUSTER NODES shows the slots that it is giving or taking.
    private void requireAtRest(Address server) {
        try (Endpoint endpoint = connect(server)) {
            String nodes =
                    endpoint.attempt(link -> link.call("CLUSTER", "NODES").text());
            if (nodes.contains("->-") || nodes.contains("-<-")) {
                throw resharding(server);
            }
        }
    }

    static ServerException resharding(Address server) {
        return new ServerException(
                Kind.LASTING,
                server + ": slots of its cluster are moving or have moved, so keys could be missed; import once it is"
                        + " at rest");
    }

    @Override
    public void close() {
        seed.close();
    }
}
