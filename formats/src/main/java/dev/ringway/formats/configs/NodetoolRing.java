package dev.ringway.formats.configs;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.placement.Node;
import dev.ringway.placement.Scheme;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One data centre in the output of {@code nodetool ring}. A node's weight is its number of tokens over the usual one.
 *
 * @param start the index of the line after its heading
 * @param alone whether the cluster has no other
 */
record NodetoolRing(TextFile file, String name, int start, List<String> lines, boolean alone) implements Pool {
    private static final String HEADING = "Datacenter: ";

    // A rack of twelve characters or more runs into the status.
    private static final Pattern ROW =
            Pattern.compile("(?<address>\\S++) ++(?<rack>.{1,200}?) {0,200}+(?:Up|Down|\\?) ++"
                    + "(?<state>Normal|Joining|Leaving|Moving) .{0,200}[ %?](?<token>[^ %?]++)");
    private static final Pattern TOKEN_ALONE = Pattern.compile("-?[0-9]++");
    private static final Pattern NO_ROW =
            Pattern.compile("|=++|(?:Address |Warning: |To view |Note: |Replicas: |```).*");

    private record Seen(int line, String rack, String state, List<Long> tokens) {}

    static List<NodetoolRing> parse(TextFile file) {
        List<String> lines = file.text().lines().map(String::strip).toList();
        int[] headings = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).startsWith(HEADING))
                .toArray();
        if (headings.length == 0) {
            return List.of(new NodetoolRing(file, "ring", 0, lines, true));
        }
        return IntStream.range(0, headings.length)
                .mapToObj(i -> new NodetoolRing(
                        file,
                        lines.get(headings[i]).substring(HEADING.length()),
                        headings[i] + 1,
                        lines.subList(headings[i] + 1, i + 1 < headings.length ? headings[i + 1] : lines.size()),
                        headings.length == 1))
                .toList();
    }

    @Override
    public Scheme read(NodeList nodes) {
        Map<String, Seen> seen = readRows(nodes);
        Map<Integer, Long> sizes = seen.values().stream()
                .collect(Collectors.groupingBy(node -> node.tokens.size(), TreeMap::new, Collectors.counting()));
        double usual = sizes.isEmpty()
                ? 1
                : Collections.max(sizes.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
        seen.forEach((address, node) -> {
            boolean joining = node.state.equals("Joining");
            if (joining) {
                nodes.warn(node.line, address + " is joining and so has weight 0; give it weight to see the result");
            } else if (!node.state.equals("Normal")) {
                nodes.warn(node.line, address + " is " + node.state + "; it counts with the tokens that it has now");
            }
            nodes.add(
                    node.line,
                    () -> new Node(address, address, joining ? 0 : node.tokens.size() / usual, node.rack, node.tokens));
        });
        return Scheme.of("cassandra").with("datacenter", alone ? "" : name);
    }

    private Map<String, Seen> readRows(NodeList nodes) {
        Map<String, Seen> seen = new LinkedHashMap<>();
        // The highest token stands once more above the rows, alone on its line.
        String awaited = "";
        for (int i = 0; i < lines.size(); i++) {
            int line = start + i + 1;
            Matcher row = ROW.matcher(lines.get(i));
            if (row.matches()) {
                seen.computeIfAbsent(
                                row.group("address"),
                                address -> new Seen(line, row.group("rack"), row.group("state"), new ArrayList<>()))
                        .tokens
                        .add(token(row.group("token"), line));
                awaited = awaited.equals(row.group("token")) ? "" : awaited;
            } else if (seen.isEmpty() && TOKEN_ALONE.matcher(lines.get(i)).matches()) {
                awaited = lines.get(i);
            } else if (!NO_ROW.matcher(lines.get(i)).matches()) {
                throw file.error(line, "this is not a row of nodetool ring");
            }
        }
        if (!awaited.isEmpty()) {
            nodes.warn(start + lines.size(), "no row has the ring's last token; the listing may be cut short");
        }
        return seen;
    }

    private long token(String text, int line) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw file.error(line, "this is no token of Murmur3Partitioner, the only partitioner that Ringway models");
        }
    }
}
