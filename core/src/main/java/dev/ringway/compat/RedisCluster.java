package dev.ringway.compat;

import static dev.ringway.hash.RedisSlots.COUNT;

import dev.ringway.hash.RedisSlots;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.EqualRanges;
import dev.ringway.placement.internal.Points;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Redis Cluster and Valkey. The owners are the slots themselves, or masters whose tokens are the last slot of each
 * run of slots that they hold.
 */
final class RedisCluster implements Profile {
    private static final int NOBODY = -1;

    @Override
    public Placement place(Draft draft) {
        Topology nodes = draft.nodes();
        if (nodes.size() == COUNT) {
            return new Formula(draft.finish(RedisSlots.HASH), RedisSlots::slotAt, new EqualRanges(COUNT));
        }
        draft.readTokens();
        int[] owners;
        if (nodes.nodes().stream().allMatch(node -> node.tokens().isEmpty())) {
            draft.warn("The nodes list no slots, so these are dealt out in order, as for a new cluster. For one that"
                    + " runs, read the output of redis-cli cluster nodes.");
            owners = dealt(nodes);
        } else {
            draft.warnOf(
                    draft.active().stream()
                            .filter(node -> node.tokens().isEmpty())
                            .toList(),
                    "There are no slots on %s, and so no keys.");
            owners = listed(nodes);
        }
        Points.Builder points = new Points.Builder(COUNT);
        lastSlots(owners).forEach(slot -> points.add(RedisSlots.positionOf(slot + 1) - 1, owners[slot]));
        return draft.ring(RedisSlots.HASH, points.build(), ProfileRing.Replication.NONE);
    }

    /** Nodes that bring other slots are taken as they are. Otherwise a change of masters or weights is rebalanced. */
    @Override
    public Placement follow(Placement before, Topology next) {
        Topology old = before.topology();
        if (old.size() == COUNT && !next.equals(old)) {
            throw new PlacementException("there are always " + COUNT + " slots; to plan a change of masters, read the"
                    + " output of redis-cli cluster nodes");
        }
        boolean bringsSlots = next.nodes().stream()
                .anyMatch(node -> !node.tokens().isEmpty()
                        && !(old.contains(node.name())
                                && old.node(node.name()).tokens().equals(node.tokens())));
        if (bringsSlots || next.equals(old)) {
            return Profile.super.follow(before, next);
        }
        int[] owners = new int[COUNT];
        Arrays.setAll(
                owners,
                slot -> next.indexOf(before.ownerAt(RedisSlots.positionOf(slot)).name()));
        boolean reweighed = next.size() != old.size()
                || next.nodes().stream()
                        .anyMatch(node -> !old.contains(node.name())
                                || old.node(node.name()).weight() != node.weight());
        if (reweighed) {
            rebalance(owners, next);
        }
        Draft draft = new Draft(this, before.scheme(), withSlots(next, owners));
        if (reweighed) {
            draft.warn("Redis Cluster moves no slot by itself. This is a rebalance by weight; redis-cli --cluster"
                    + " rebalance moves about as many slots, though not always the same.");
        }
        return place(draft);
    }

    private static int[] listed(Topology nodes) {
        int[] owners = new int[COUNT];
        BitSet ends = new BitSet(COUNT);
        for (int index = 0; index < nodes.size(); index++) {
            Node node = nodes.node(index);
            for (long slot : node.tokens()) {
                if (slot < 0 || slot >= COUNT || ends.get((int) slot) || !node.isActive()) {
                    throw new PlacementException(
                            node,
                            node + " cannot have the token " + slot + "; a token is the last of a run of slots, from"
                                    + " 0 to " + (COUNT - 1) + ", and belongs to one node with weight");
                }
                ends.set((int) slot);
                owners[(int) slot] = index;
            }
        }
        if (!ends.get(COUNT - 1)) {
            throw new PlacementException("no node has the token " + (COUNT - 1) + ", so the last slots have no owner");
        }
        for (int slot = COUNT - 2; slot >= 0; slot--) {
            owners[slot] = ends.get(slot) ? owners[slot] : owners[slot + 1];
        }
        return owners;
    }

    private static int[] dealt(Topology nodes) {
        int[] owners = new int[COUNT];
        Arrays.fill(owners, NOBODY);
        rebalance(owners, nodes);
        return owners;
    }

    // As in redis-cli, a master with too many gives up its lowest slots.
    private static void rebalance(int[] owners, Topology nodes) {
        double total = nodes.nodes().stream().mapToDouble(Node::weight).sum();
        int[] room = new int[nodes.size()];
        double weightSoFar = 0;
        for (int index = 0, dealt = 0; index < room.length; index++) {
            weightSoFar += nodes.node(index).weight();
            room[index] = (int) Math.round(COUNT * weightSoFar / total) - dealt;
            dealt += room[index];
        }
        for (int slot = COUNT - 1; slot >= 0; slot--) {
            if (owners[slot] != NOBODY && room[owners[slot]]-- <= 0) {
                owners[slot] = NOBODY;
            }
        }
        for (int slot = 0, taker = 0; slot < COUNT; slot++) {
            if (owners[slot] == NOBODY) {
                while (room[taker] <= 0) {
                    taker++;
                }
                room[taker]--;
                owners[slot] = taker;
            }
        }
    }

    private static Topology withSlots(Topology nodes, int[] owners) {
        List<List<Long>> tokens = new ArrayList<>();
        nodes.nodes().forEach(node -> tokens.add(new ArrayList<>()));
        lastSlots(owners).forEach(slot -> tokens.get(owners[slot]).add((long) slot));
        return Topology.of(IntStream.range(0, nodes.size())
                .mapToObj(index -> nodes.node(index)
                        .withTokens(tokens.get(index).stream()
                                .mapToLong(Long::longValue)
                                .toArray()))
                .toList());
    }

    private static IntStream lastSlots(int[] owners) {
        return IntStream.range(0, COUNT).filter(slot -> slot == COUNT - 1 || owners[slot] != owners[slot + 1]);
    }
}
