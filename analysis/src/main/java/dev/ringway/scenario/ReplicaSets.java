package dev.ringway.scenario;

import dev.ringway.hash.SplitMix;
import dev.ringway.placement.Placement;
import dev.ringway.scenario.workload.Demand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** The distinct sets of nodes that share a key, and the chance that failures strike one of them too often. */
final class ReplicaSets {
    private static final double EXACT_WORK = 5e7;
    private static final double SAMPLED_WORK = 2e8;
    private static final int FEWEST_TRIALS = 2_000;
    private static final int MOST_TRIALS = 200_000;

    private final int[] nodes;
    private final List<int[]> sets = new ArrayList<>();
    private final int[][] setsOfNode;
    // By set, how many of its members are down just now.
    private final byte[] down;

    ReplicaSets(Placement placement, int replicas, Demand demand) {
        nodes = placement.topology().active();
        int[] counts = new int[placement.topology().size()];
        Set<Long> seen = new HashSet<>();
        int[] members = new int[replicas];
        for (int piece = 0; piece < demand.size(); piece++) {
            placement.replicaIndexesAt(demand.position(piece), members);
            long signature = 0;
            for (int node : members) {
                signature += signature(node);
            }
            if (seen.add(signature)) {
                sets.add(members.clone());
                Arrays.stream(members).forEach(node -> counts[node]++);
            }
        }
        setsOfNode = new int[counts.length][];
        Arrays.setAll(setsOfNode, node -> new int[counts[node]]);
        for (int set = 0; set < sets.size(); set++) {
            for (int node : sets.get(set)) {
                setsOfNode[node][--counts[node]] = set;
            }
        }
        down = new byte[sets.size()];
    }

    // Summed over a set, it names the set in any order. Two of a million sets collide with a chance of 1 in 10^7.
    private static long signature(int node) {
        return SplitMix.draw(0, node + 1L);
    }

    int count() {
        return sets.size();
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
        double setsEach = 1 + (double) sets.size() * sets.get(0).length / nodes.length;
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
        LongStream.Builder groups = LongStream.builder();
        sets.forEach(set -> forEachGroup(set, 0, size, 0, groups));
        long[] sorted = groups.build().sorted().toArray();
        int distinct = 0;
        for (int i = 0; i < sorted.length; i++) {
            distinct += i == 0 || sorted[i] != sorted[i - 1] ? 1 : 0;
        }
        return distinct;
    }

    private static void forEachGroup(int[] set, int from, int left, long signature, LongConsumer visitor) {
        if (left == 0) {
            visitor.accept(signature);
        }
        for (int i = from; left > 0 && i < set.length; i++) {
            forEachGroup(set, i + 1, left - 1, signature + signature(set[i]), visitor);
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
