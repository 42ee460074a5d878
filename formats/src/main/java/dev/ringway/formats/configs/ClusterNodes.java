package dev.ringway.formats.configs;

import static dev.ringway.hash.RedisSlots.COUNT;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.placement.Node;
import dev.ringway.placement.Scheme;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The output of {@code redis-cli cluster nodes}, or a node's nodes.conf. The nodes are the masters, by address. */
record ClusterNodes(TextFile file) implements Pool {
    private static final Pattern ID = Pattern.compile("[0-9a-f]{40}");
    private static final Pattern RUN = Pattern.compile("([0-9]{1,5})(?:-([0-9]{1,5}))?");
    private static final int FIRST_SLOT_WORD = 8;

    @Override
    public String name() {
        return "cluster";
    }

    @Override
    public Scheme read(NodeList nodes) {
        BitSet assigned = new BitSet(COUNT);
        List<String> lines = file.lines();
        for (int i = 0; i < lines.size(); i++) {
            Directive line =
                    new Directive(file, i + 1, List.of(lines.get(i).strip().split("\\s+", -1)));
            // Prompts and the like are passed over. If that lost a master, its slots would be missed below.
            if (ID.matcher(line.keyword()).matches()) {
                readNode(line, assigned, nodes);
            }
        }
        if (assigned.cardinality() < COUNT) {
            throw new InputException(
                    file.name(),
                    "no master has slot " + assigned.nextClearBit(0) + ", and " + (COUNT - assigned.cardinality())
                            + " slots in all have none; the listing is cut short, or the cluster is not whole");
        }
        return Scheme.of("redis-cluster");
    }

    private static void readNode(Directive line, BitSet assigned, NodeList nodes) {
        if (line.words().size() < FIRST_SLOT_WORD) {
            throw line.error("the line is cut short");
        }
        List<String> flags = List.of(line.word(2).split(",", -1));
        if (!flags.contains("master")) {
            return;
        }
        String address = line.word(1).split("[@,]", -1)[0];
        String name = flags.contains("noaddr") ? line.keyword() : address;
        List<Long> lastSlots = lastSlots(line, assigned);
        if (line.from(FIRST_SLOT_WORD).stream().anyMatch(word -> word.startsWith("["))) {
            nodes.warn(line.line(), "slots are on their way to or from " + name + "; they count where they started");
        }
        if (lastSlots.isEmpty() && (flags.contains("fail") || flags.contains("noaddr"))) {
            return;
        }
        if (lastSlots.isEmpty()) {
            nodes.warn(line.line(), name + " has no slots and so weight 0; give it weight to plan a rebalance onto it");
        }
        nodes.add(line.line(), () -> new Node(name, name, lastSlots.isEmpty() ? 0 : 1, "", lastSlots));
    }

    private static List<Long> lastSlots(Directive line, BitSet assigned) {
        List<Long> lastSlots = new ArrayList<>();
        for (String word : line.from(FIRST_SLOT_WORD)) {
            if (word.startsWith("[")) {
                continue;
            }
            Matcher run = RUN.matcher(word);
            if (!run.matches()) {
                throw line.error("slots are listed as numbers or ranges, such as 0-5460");
            }
            int first = line.number("a slot", run.group(1), 0, COUNT - 1);
            int last = run.group(2) == null ? first : line.number("the end of a range", run.group(2), first, COUNT - 1);
            int taken = assigned.nextSetBit(first);
            if (taken >= 0 && taken <= last) {
                throw line.error("slot " + taken + " is listed twice; give the output of one node only");
            }
            assigned.set(first, last + 1);
            lastSlots.add((long) last);
        }
        return lastSlots;
    }
}
