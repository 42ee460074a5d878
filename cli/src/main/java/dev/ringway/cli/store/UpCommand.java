package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Homes;
import dev.ringway.cli.handover.Following;
import dev.ringway.cli.handover.StoreChangeReport;
import dev.ringway.cli.handover.Throttles;
import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.StoreProgress;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreCluster;
import dev.ringway.membership.StoreProposal;
import dev.ringway.membership.home.Home;
import dev.ringway.net.transport.Address;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;
import dev.ringway.plan.SlotTable;
import dev.ringway.report.ChangeReport.Outcome;
import dev.ringway.report.Json;
import dev.ringway.report.page.Words;
import dev.ringway.store.folder.NodeFailure;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

@Command(
        name = "up",
        description = "Start a store on this machine, restart its nodes that are down, or change how many it has.",
        footer = {"", "Then:  redis-cli -p 7001 set greeting hello"})
final class UpCommand implements Runnable {
    private static final int USUAL_NODES = 3;
    private static final int USUAL_PORT = 7001;
    private static final Duration FOR_A_LATE_REGISTRATION = Duration.ofSeconds(10);

    private final Console console;
    private List<String> strangers = List.of();

    @Option(names = "--nodes", paramLabel = "N", description = "How many nodes. Default: 3, or as many as there are.")
    @Nullable
    Integer nodes;

    @Option(names = "--port", paramLabel = "PORT", description = "The first node's port. Default: 7001.")
    @Nullable
    Integer port;

    @Mixin
    LocalStore store = new LocalStore();

    @Option(
            names = "--throttle",
            paramLabel = "RATE",
            converter = Throttles.class,
            description = Throttles.RATE + " Default: auto.")
    Throttle throttle = Throttle.AUTO;

    @Option(names = "--json", description = "Print the nodes as JSON.")
    boolean json;

    UpCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        boolean isNew = !Files.exists(store.map()) && store.nodesWithData().isEmpty();
        Optional<SlotTable> first = isNew ? Optional.of(prepareNew()) : Optional.empty();
        Homes.reporting(() -> {
            try (Home home = Home.open(store.map().toString())) {
                if (!isNew) {
                    new LostMap(store, console).restore(home);
                }
                Cluster cluster = new Cluster(home);
                bringUp(cluster, first.map(cluster::init).orElseGet(() -> requireLocal(cluster.map())));
                return home;
            } catch (NodeFailure e) {
                throw CommandFailure.failed(String.valueOf(e.getMessage()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw CommandFailure.failed("interrupted");
            }
        });
    }

    private SlotTable prepareNew() {
        int count = nodes == null ? USUAL_NODES : nodes;
        SlotTable table = Resizing.firstTable(count, port == null ? USUAL_PORT : port);
        store.makeFolder();
        if (count < Resizing.COPIES) {
            console.warn("with fewer than " + Resizing.COPIES + " nodes, the store stops when one fails");
        }
        return table;
    }

    private ClusterMap requireLocal(ClusterMap map) {
        Topology topology = map.placement().topology();
        if (!(map.placement() instanceof SlotTable)
                || topology.nodes().stream().noneMatch(node -> Resizing.isLocal(node.name()))
                || !topology.nodes().stream().map(Node::address).allMatch(Address::isHostAndPort)) {
            throw CommandFailure.badInput(store.map() + " was not made by 'ringway up'; choose another --dir");
        }
        if (port != null && port != Resizing.firstPort(topology)) {
            throw CommandFailure.badInput("the store in " + store.dir + " has its ports from "
                    + Resizing.firstPort(topology) + " on; leave out --port");
        }
        return map;
    }

    private void bringUp(Cluster cluster, ClusterMap found) throws InterruptedException {
        store.retire(
                store.nodesOnDisk().stream().filter(store::hasSeenItselfLeave).toList());
        strangers = strangers(cluster.state());
        Optional<Change> resize = Optional.ofNullable(nodes)
                .filter(count -> count != found.placement().topology().size())
                .map(count -> resizing(count, found.placement()));
        Placement goal = resize.map(change -> change.applyTo(found.placement())).orElse(found.placement());
        List<String> present = Stream.concat(names(found.placement()).stream(), memberNames(found).stream())
                .distinct()
                .toList();

        // Those that are to leave help if they can, but one that is broken must not keep the others from dropping it.
        LocalNodes processes = new LocalNodes(store, console);
        processes.launch(present.stream().filter(store.nodesOnDisk()::contains).toList());
        processes.serve(names(goal).stream().filter(present::contains).toList());
        ClusterMap map = cluster.map();
        boolean paused = map.storeChange()
                .filter(open -> open.throttle().equals(Throttle.PAUSE))
                .isPresent();
        if (paused && resize.isEmpty()) {
            console.say("A change is under way, and paused; see 'ringway cluster status'.");
        } else {
            map = follow(cluster, map);
        }
        if (resize.isPresent()) {
            // First, so that settings which cannot be passed on leave no change under way.
            processes.prepare(names(goal));
            ClusterMap begun = begin(cluster, resize.get(), found.placement());
            processes.serve(names(goal));
            map = follow(cluster, begun);
        }
        ClusterMap last = map;
        store.retire(present.stream().filter(node -> store.hasLeft(node, last)).toList());
        report(map, processes.serve(names(map.placement())));
    }

    /** Returns the nodes that someone runs by hand, from folders of their own. */
    private List<String> strangers(ClusterState state) {
        List<String> onDisk = store.nodesOnDisk();
        return state.map().roster().stream()
                .flatMap(roster -> roster.members().stream())
                .filter(member ->
                        !onDisk.contains(member.name()) && state.attendance().isRunning(member))
                .map(Roster.Member::name)
                .distinct()
                .toList();
    }

    private Change resizing(int count, Placement before) {
        List<String> others = before.topology().nodes().stream()
                .map(Node::name)
                .filter(name -> !isOwn(name))
                .toList();
        if (!others.isEmpty()) {
            throw CommandFailure.badInput("'ringway up' does not run " + Words.list(others)
                    + ", so change this store's size with 'ringway cluster add' or 'remove'");
        }
        return Resizing.to(count, before);
    }

    private boolean isOwn(String node) {
        return Resizing.isLocal(node) && !strangers.contains(node);
    }

    private ClusterMap begin(Cluster cluster, Change change, Placement plannedOn) {
        ClusterState state = cluster.state();
        if (!state.map().placement().equals(plannedOn)) {
            throw CommandFailure.failed("another change of the store came first; run this again");
        }
        ClusterMap begun =
                new StoreCluster(cluster).commit(StoreProposal.of(state, change).asResize(), throttle);
        console.say(StoreChangeReport.of(change.describe(), state, begun, List.of(), Outcome.UNDER_WAY)
                .summary());
        return begun;
    }

    private ClusterMap follow(Cluster cluster, ClusterMap begun) {
        // Every node that can be started has been, so no quorum will come of waiting.
        boolean stuck = StoreProgress.of(cluster.state())
                .filter(progress -> progress.withoutQuorum() > 0)
                .isPresent();
        return new Following(console, cluster, stuck ? FOR_A_LATE_REGISTRATION : Following.USUAL_PATIENCE).await(begun);
    }

    private List<String> names(Placement placement) {
        return placement.topology().nodes().stream()
                .map(Node::name)
                .filter(this::isOwn)
                .toList();
    }

    private List<String> memberNames(ClusterMap map) {
        return map.roster().stream()
                .flatMap(roster -> roster.members().stream())
                .map(Roster.Member::name)
                .filter(this::isOwn)
                .toList();
    }

    private void report(ClusterMap map, Map<String, Long> pids) {
        List<Node> all = map.placement().topology().nodes().stream()
                .filter(node -> pids.containsKey(node.name()))
                .toList();
        if (json) {
            try (JsonGenerator out = Json.open(console.out())) {
                out.writeStartObject().writeNumberProperty("epoch", map.epoch());
                Json.objects(
                        out,
                        "nodes",
                        all,
                        node -> out.writeStringProperty("name", node.name())
                                .writeStringProperty("address", node.address())
                                .writeNumberProperty("pid", pids.getOrDefault(node.name(), 0L)));
                out.writeEndObject().writeRaw('\n');
            }
        } else {
            all.forEach(node ->
                    console.print(node.name() + "  " + node.address() + "  pid " + pids.get(node.name()) + "\n"));
        }
        String first = map.placement().topology().node(0).address();
        console.say("The store is up, in " + store.dir + ". Try: redis-cli -p "
                + Address.parse(first).port() + ", or open http://" + first + "/");
    }
}
