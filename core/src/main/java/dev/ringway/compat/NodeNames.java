package dev.ringway.compat;

import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** An option that lists some of the nodes by name. */
final class NodeNames {
    private NodeNames() {}

    static Set<String> read(Draft draft, String option) {
        List<String> names = draft.options().list(option);
        for (String name : names) {
            if (!draft.nodes().contains(name)) {
                throw draft.options().refusal(option, "names of nodes, and there is no node named " + name);
            }
        }
        return Set.copyOf(names);
    }

    /** Takes the nodes that have left out of the option. */
    static Scheme keepPresent(Scheme scheme, String option, Topology nodes) {
        return scheme.with(
                option,
                ProfileOptions.items(scheme.options().getOrDefault(option, "")).stream()
                        .filter(nodes::contains)
                        .collect(Collectors.joining(",")));
    }
}
