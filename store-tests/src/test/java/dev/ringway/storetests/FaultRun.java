package dev.ringway.storetests;

import static dev.ringway.storetests.NetworkedStore.ALL;
import static dev.ringway.storetests.NetworkedStore.NODES;
import static dev.ringway.storetests.NetworkedStore.name;

import dev.ringway.testing.Await;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Five nodes through rounds of faults, each round in the midst of a change of the map. Every fault has clients and a
 * history of its own. The seed picks the first change, the faults and their victims; the timing is the machine's.
 */
final class FaultRun {
    private static final Ballast BALLAST = new Ballast("ballast:", 5000, 1000);
    // Longer than a node may be silent, so that slots change hands.
    private static final long SHORTEST_FAULT_MILLIS = 1500;
    // Longer than a link may be silent, and than a command may wait.
    private static final int MORE_FAULT_MILLIS = 7000;
    // So slow that the change lasts through the round.
    private static final String CRAWL = "8kB/s";
    private static final List<Fault> SHORT_ROUND =
            List.of(Fault.ISOLATE, Fault.ONE_WAY, Fault.HALVES, Fault.PAUSE, Fault.KILL_TWO);

    private final Network network;
    private final NetworkedStore store;
    private final Random random;
    private final int firstChange;
    private int faults;

    private enum Fault {
        ISOLATE,
        ONE_WAY,
        HALVES,
        TWO_APART,
        PAUSE,
        KILL_TWO,
        KILL_ALL,
        KILL_ETCD
    }

    private enum Change {
        WEIGHT,
        WIPE_AND_REPLACE,
        ABORTED_REMOVAL,
        REMOVE_AND_ADD
    }

    private FaultRun(Network network, NetworkedStore store, long seed) {
        this.network = network;
        this.store = store;
        random = new Random(seed);
        firstChange = Math.floorMod(seed, Change.values().length);
    }

    /** Takes a folder, the number of rounds and the seed. 0 rounds means a short one. */
    public static void main(String[] args) {
        try (Network network = new Network(NODES);
                NetworkedStore store = new NetworkedStore(Path.of(args[0]), network)) {
            new FaultRun(network, store, Long.parseLong(args[2])).run(Integer.parseInt(args[1]));
        } catch (IOException | InterruptedException | RuntimeException | AssertionError e) {
            System.out.println("FAILED: " + e + "\n" + List.of(e.getStackTrace()));
            System.exit(1);
        }
    }

    private void run(int rounds) throws IOException, InterruptedException {
        store.start(ALL);
        store.awaitWhole();
        try (RespClient client = store.client(1)) {
            Await.until("every slot serves", () -> client.call("dbsize") instanceof Long);
            BALLAST.write(client);
        }
        carryALargeValueOverSlowLinks();
        for (int round = 0; round < Math.max(1, rounds); round++) {
            Change change =
                    rounds == 0 ? Change.WEIGHT : Change.values()[(firstChange + round) % Change.values().length];
            int node = 1 + random.nextInt(NODES);
            System.out.println("Round " + (round + 1) + ": " + change + " of " + name(node));
            begin(change, node);
            for (Fault fault : shuffled(rounds == 0 ? SHORT_ROUND : List.of(Fault.values()))) {
                suffer(fault, SHORTEST_FAULT_MILLIS + (rounds == 0 ? 0 : random.nextInt(MORE_FAULT_MILLIS)));
            }
            end(change, node);
        }
        System.out.println("Every history was linearizable, and no key was lost, through " + faults + " faults.");
    }

    /** It is on the wire for longer than a node may be silent, which must not make anyone look down. */
    private void carryALargeValueOverSlowLinks() {
        if (!network.slowTo("80mbit")) {
            System.out.println("SLOW LINKS WERE NOT TESTED: this kernel has no token bucket filter");
            return;
        }
        String key = "{f}large"; // The first node coordinates it.
        String value = "v".repeat(12_000_000);
        try (RespClient client = store.client(1)) {
            // More than one try, as a starved machine can make a node look down by itself.
            Await.until("a large value is written with no election", () -> {
                long claims = store.total("claims");
                return client.text("set", key, value).equals("OK") && store.total("claims") == claims;
            });
            network.unslow();
            Await.until("it is deleted", () -> client.call("del", key) instanceof Long);
        }
        System.out.println("A value of 12 MB crossed links of 80 Mbit/s, and no slot changed hands.");
    }

    private void begin(Change change, int node) throws IOException {
        switch (change) {
            case WEIGHT ->
                store.cluster(
                        "weight", name(node) + "=0." + (500 + random.nextInt(200)), "--throttle", CRAWL, "--no-wait");
            case WIPE_AND_REPLACE -> {
                store.wipe(node);
                store.cluster("replace", name(node), name(node), "--throttle", CRAWL);
                store.start(ALL);
            }
            case ABORTED_REMOVAL, REMOVE_AND_ADD ->
                store.cluster("remove", name(node), "--throttle", "1kB/s", "--no-wait");
        }
    }

    private void end(Change change, int node) throws IOException, InterruptedException {
        try (Workload load = newLoad()) {
            if (change == Change.ABORTED_REMOVAL) {
                store.cluster("abort", "--no-wait");
            }
            try (Program hurry = Program.start(store.clusterCommand("throttle", "none"))) {
                hurry.awaitExit(); // It fails if the change has ended already.
            }
            store.cluster("resume", "--timeout", "1m");
            if (change == Change.REMOVE_AND_ADD) {
                store.wipe(node);
                store.cluster(
                        "add",
                        name(node),
                        "--address",
                        NetworkedStore.address(node),
                        "--throttle",
                        "none",
                        "--no-wait");
                store.start(ALL);
                store.cluster("resume", "--timeout", "1m");
            }
            load.awaitProgress();
            load.verify();
        }
        try (RespClient client = store.client(node)) {
            BALLAST.verify(client);
        }
    }

    private void suffer(Fault fault, long millis) throws IOException, InterruptedException {
        List<Integer> order = shuffled(ALL);
        try (Workload load = newLoad()) {
            load.awaitProgress();
            inflict(fault, order);
            Thread.sleep(millis); // The fault itself.
            network.heal();
            if (fault == Fault.PAUSE) {
                store.signal("CONT", order.get(0));
            } else if (fault == Fault.KILL_ETCD) {
                store.restartEtcd();
            }
            store.start(ALL);
            store.awaitWhole();
            load.awaitProgress();
            load.verify();
            faults++;
            System.out.printf(
                    "  %-9s nodes in the order %s, %,d ms: linearizable, with %,d failed calls%n",
                    fault, order, millis, load.errors());
        }
    }

    private void inflict(Fault fault, List<Integer> order) {
        List<Integer> first = order.subList(0, 1);
        List<Integer> rest = order.subList(1, NODES);
        switch (fault) {
            case ISOLATE -> {
                network.split(first, rest);
                network.blockHubPort(order.get(0), NetworkedStore.ETCD_PORT);
            }
            case ONE_WAY -> network.block(rest, first);
            case HALVES -> network.split(order.subList(0, 2), order.subList(2, NODES));
            case TWO_APART -> network.split(first, order.subList(1, 2));
            case PAUSE -> store.signal("STOP", order.get(0));
            case KILL_TWO -> store.kill(order.subList(0, 2));
            case KILL_ALL -> store.kill(ALL);
            case KILL_ETCD -> store.killEtcd();
        }
    }

    private Workload newLoad() {
        return new Workload(store::client, NODES, "register:" + random.nextLong() + ":");
    }

    private <T> List<T> shuffled(List<T> items) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return shuffled;
    }
}
