package dev.ringway.scenario;

import dev.ringway.placement.Placement;
import dev.ringway.scenario.workload.Demand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** The distinct sets of nodes that share a key, and the chance that failures strike one of them too often. */
final class ReplicaSets {
    private static final double EXACT_WORK = 5e7;
    private static final double SAMPLED_WORK = 2e8;
    private static final int FEWEST_TRIALS = 2_000;
    private static final int MOST_TRIALS = 200_000;

    private final int[] nodes;
    private final int replicas;
    // The sets' members, end to end.
    private final char[] members;
    private final int[][] setsOfNode;
    // By set, how many of its members are down just now.
    private final byte[] down;

    ReplicaSets(Placement placement, int replicas, Demand demand) {
        this.replicas = replicas;
        nodes = placement.topology().active();
        members = distinctSets(placement, replicas, demand);
        int[] counts = new int[placement.topology().size()];
        for (char node : members) {
            counts[node]++;
        }
        setsOfNode = new int[counts.length][];
        Arrays.setAll(setsOfNode, node -> new int[counts[node]]);
        for (int at = members.length - 1; at >= 0; at--) {
            setsOfNode[members[at]][--counts[members[at]]] = at / replicas;
        }
        down = new byte[members.length / replicas];
    }

    private static char[] distinctSets(Placement placement, int replicas, Demand demand) {
        Signatures seen = new Signatures();
        char[] members = new char[64 * replicas];
        int[] set = new int[replicas];
        int end = 0;
        for (int piece = 0; piece < demand.size(); piece++) {
            placement.replicaIndexesAt(demand.position(piece), set);
            long signature = 0;
            for (int node : set) {
                signature += Signatures.of(node);
            }
            if (seen.add(signature)) {
                members = end < members.length ? members : Arrays.copyOf(members, 2 * end);
                for (int node : set) {
                    members[end++] = (char) node;
                }
            }
        }
        return Arrays.copyOf(members, end);
    }

    int count() {
        return down.length;
    }

    /** Returns whether some set has {@code fatal} members among these nodes. */
    boolean isStruck(int[] failed, int fatal) {
        boolean struck = false;
        for (int node : failed) {
            struck |= fail(node, fatal);
        }
        Arrays.stream(failed).forEach(this::mend);
        return struck;
    }

    /** Returns, for 1 to {@code most} nodes failing at random, the chance that some set loses {@code fatal}. */
    List<Chance> chances(int fatal, int most, long seed) {
        double setsEach = 1 + (double) members.length / nodes.length;
        int trials = (int) Math.max(FEWEST_TRIALS, Math.min(MOST_TRIALS, SAMPLED_WORK / most / setsEach));
        long[] sampled = new long[0];
        List<Chance> chances = new ArrayList<>();
        for (int failures = 1; failures <= most; failures++) {
            double ways = choose(nodes.length, failures);
            Chance fewer = chances.isEmpty() ? Chance.exactly(0) : chances.get(chances.size() - 1);
            if (failures < fatal || (fewer.exact() && fewer.value() == 1)) {
                chances.add(fewer);
            } else if (failures == fatal) {
                chances.add(Chance.exactly(countFatalGroups(fatal) / ways));
            } else if (choose(nodes.length + 1, Math.min(failures, nodes.length / 2)) * setsEach <= EXACT_WORK) {
                chances.add(Chance.exactly(1 - countHarmless(0, failures, fatal) / ways));
            } else {
                sampled = sampled.length == 0 ? sample(fatal, most, trials, seed) : sampled;
                chances.add(Chance.sampled(sampled[failures], trials));
            }
        }
        return chances;
    }

    private double countFatalGroups(int size) {
        if (size == replicas) {
            return count();
        }
        Signatures groups = new Signatures();
        for (int start = 0; start < members.length; start += replicas) {
            addGroups(start, start + replicas, size, 0, groups);
        }
        return groups.size();
    }

    private void addGroups(int from, int to, int left, long signature, Signatures groups) {
        if (left == 0) {
            groups.add(signature);
        }
        for (int at = from; left > 0 && at < to; at++) {
            addGroups(at + 1, to, left - 1, signature + Signatures.of(members[at]), groups);
        }
    }

    private double countHarmless(int from, int left, int fatal) {
        double harmless = left == 0 ? 1 : 0;
        for (int i = from; left > 0 && i + left <= nodes.length; i++) {
            harmless += fail(nodes[i], fatal) ? 0 : countHarmless(i + 1, left - 1, fatal);
            mend(nodes[i]);
        }
        return harmless;
    }

    // A trial fails nodes in a random order until a set is struck, and so serves every count of failures.
    private long[] sample(int fatal, int most, int trials, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] order = nodes.clone();
        long[] hits = new long[most + 1];
        for (int trial = 0; trial < trials; trial++) {
            int failures = 0;
            boolean struck = false;
            while (!struck && failures < most) {
                int pick = failures + random.nextInt(order.length - failures);
                int node = order[pick];
                order[pick] = order[failures];
                order[failures++] = node;
                struck = fail(node, fatal);
            }
            hits[failures] += struck ? 1 : 0;
            for (int i = 0; i < failures; i++) {
                mend(order[i]);
            }
        }
        for (int failures = 1; failures <= most; failures++) {
            hits[failures] += hits[failures - 1];
        }
        return hits;
    }

    private boolean fail(int node, int fatal) {
        boolean struck = false;
        for (int set : setsOfNode[node]) {
            struck |= ++down[set] >= fatal;
        }
        return struck;
    }

    private void mend(int node) {
        for (int set : setsOfNode[node]) {
            down[set]--;
        }
    }

    private static double choose(int from, int count) {
        double ways = 1;
        for (int i = 1; i <= count; i++) {
            ways = ways * (from - count + i) / i;
        }
        return Math.rint(ways);
    }
}
