package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.Numbers;
import dev.ringway.placement.Node;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that describe a new node. Each also takes {@code NAME=VALUE}, as {@code ringway plan} does. */
final class NodeFlags {
    @Option(names = "--address", paramLabel = "ADDRESS", description = "Where to reach it (default: its name).")
    @Nullable
    String address;

    @Option(names = "--weight", paramLabel = "W", description = "Its capacity relative to the others.")
    @Nullable
    String weight;

    @Option(names = "--rack", paramLabel = "RACK", description = "The group that it fails with.")
    @Nullable
    String rack;

    Node applyTo(Node node) {
        return new Node(
                node.name(),
                address == null ? node.address() : value(node, address),
                weight == null ? node.weight() : weight(value(node, weight)),
                rack == null ? node.rack() : value(node, rack),
                node.tokens());
    }

    private static String value(Node node, String given) {
        String prefix = node.name() + "=";
        return (given.startsWith(prefix) ? given.substring(prefix.length()) : given).strip();
    }

    static double weight(String text) {
        return Numbers.decimal(text.strip())
                .orElseThrow(() -> CommandFailure.badInput(
                        "the weight " + InputException.quote(text) + " is not a number of 0 or more"));
    }
}
