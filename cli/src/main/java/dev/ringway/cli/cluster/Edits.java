package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.InputException;
import dev.ringway.formats.servers.Servers;
import dev.ringway.formats.servers.ServersFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that each name one kind of change. */
final class Edits {
    private Edits() {}

    @Command(name = "add", description = "Add nodes.")
    static final class Add extends ChangeCommand {
        @Parameters(paramLabel = "NAME", arity = "1..*", description = "A new node's name, or its host:port.")
        List<String> names = new ArrayList<>();

        @Mixin
        NodeFlags flags = new NodeFlags();

        @Override
        Change change(Placement before) {
            if (flags.address != null && names.size() > 1) {
                throw CommandFailure.badInput("--address fits one node; add several with 'ringway cluster apply'");
            }
            return new Change.Add(names.stream()
                    .map(name -> flags.applyTo(Node.of(name.strip())))
                    .toList());
        }

        @Override
        List<String> remarks(Topology before) {
            List<String> remarks = new ArrayList<>();
            if (flags.weight == null && before.nodes().stream().noneMatch(node -> node.weight() == 1)) {
                remarks.add("Without --weight a new node has weight 1, unlike any other node.");
            }
            if (flags.rack == null
                    && before.nodes().stream().noneMatch(node -> node.rack().isEmpty())) {
                remarks.add("Without --rack a new node is in no rack, unlike any other node.");
            }
            if (flags.address == null
                    && before.nodes().stream().noneMatch(node -> node.address().equals(node.name()))) {
                remarks.add("Without --address a new node's name is its address, unlike any other node's.");
            }
            return remarks;
        }
    }

    @Command(name = "remove", description = "Remove nodes.")
    static final class Remove extends ChangeCommand {
        @Parameters(paramLabel = "NAME", arity = "1..*", description = "A node's name.")
        List<String> names = new ArrayList<>();

        @Override
        Change change(Placement before) {
            return new Change.Remove(names.stream().map(String::strip).toList());
        }

        @Override
        List<String> toHaveStopped(ClusterMap map) {
            return map.storeChange().isEmpty()
                    ? List.of()
                    : names.stream().map(String::strip).toList();
        }
    }

    @Command(
            name = "replace",
            description = "Put a new node in another's place, with its weight, rack and tokens.",
            footer = {
                "",
                "To move no key, keep the name: replace cache-1 cache-1 --address 10.0.0.9:6379",
                "In a store, that too makes a new node, which starts empty and is filled by the others."
            })
    static final class Replace extends ChangeCommand {
        @Parameters(index = "0", paramLabel = "OLD", description = "The node that leaves.")
        String leaving = "";

        @Parameters(index = "1", paramLabel = "NEW", description = "The node that joins.")
        String joining = "";

        @Mixin
        NodeFlags flags = new NodeFlags();

        @Override
        Change change(Placement before) {
            Node old = before.topology().node(leaving.strip());
            String name = joining.strip();
            Node heir = name.equals(old.name()) ? old : new Node(name, name, old.weight(), old.rack(), old.tokens());
            return new Change.Replace(old.name(), flags.applyTo(heir));
        }

        @Override
        List<String> toHaveStopped(ClusterMap map) {
            String old = leaving.strip();
            String address = flags.applyTo(Node.of(joining.strip())).address();
            boolean takesItsPlace = old.equals(joining.strip())
                    || map.roster()
                            .flatMap(roster -> roster.memberFor(old))
                            .filter(member -> member.address().equals(address))
                            .isPresent();
            return takesItsPlace || map.storeChange().isPresent() ? List.of(old) : List.of();
        }
    }

    @Command(name = "weight", description = "Set a node's weight. At 0 it stays in the map and owns nothing.")
    static final class Weight extends ChangeCommand {
        @Parameters(paramLabel = "NAME=W", description = "A node and its new weight.")
        String setting = "";

        @Override
        Change change(Placement before) {
            int equals = setting.lastIndexOf('=');
            if (equals < 0) {
                throw CommandFailure.badInput("weight takes NAME=W, not " + InputException.quote(setting));
            }
            return new Change.Weight(
                    setting.substring(0, equals).strip(), NodeFlags.weight(setting.substring(equals + 1)));
        }
    }

    @Command(name = "apply", description = "Make the nodes those of a servers file, in one change.")
    static final class Apply extends ChangeCommand {
        @Option(
                names = "--servers",
                paramLabel = "FILE",
                required = true,
                description = "The servers after the change.")
        Path file = Path.of("");

        // Read once, as it may be a pipe.
        private @Nullable Servers servers;

        @Override
        Change change(Placement before) {
            if (servers == null) {
                servers = ServersFile.read(file);
                servers.warnings().forEach(console()::warn);
            }
            Servers after = servers;
            Placement target = after.map()
                    .map(map -> map.placement())
                    .orElseGet(() -> after.blaming(() -> before.with(after.topology())));
            if (after.scheme().isPresent()
                    && !after.blaming(() -> Schemes.place(after.scheme().get(), after.topology()))
                            .scheme()
                            .equals(before.scheme())) {
                throw new InputException(
                        after.file(),
                        "it places keys by " + after.scheme().get() + ", and the cluster by " + before.scheme());
            }
            return new Change.Apply(target, "apply " + file.getFileName());
        }
    }
}
