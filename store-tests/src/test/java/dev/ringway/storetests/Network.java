package dev.ringway.storetests;

import dev.ringway.testing.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Hosts on one bridge, each a network namespace with a firewall of its own. They count from 1.
 *
 * <p>The bridge lies in this process's namespace, which must be a new one. No namespace has a name: each lasts as long
 * as a process that ends with this one, so nothing is left behind however a run ends.
 */
final class Network implements AutoCloseable {
    /** This process's own place on the bridge. */
    static final int HUB = 254;

    private final List<Program> holders = new ArrayList<>();

    Network(int hosts) {
        if (shell("ip -o link show type bridge; ip route").lines().findAny().isPresent()) {
            throw new IllegalStateException("this must run in a new network namespace; use ./faults");
        }
        shell("ip link set lo up; ip link add name hub type bridge; ip link set hub up; ip address add " + address(HUB)
                + "/24 dev hub");
        for (int host = 1; host <= hosts; host++) {
            // It reads a pipe from this process.
            Program holder = Program.start(new ProcessBuilder("unshare", "--net", "sh", "-c", "echo made; exec cat"));
            holders.add(holder.awaitOutput("made"));
            shell("ip link add name host" + host + " master hub up type veth peer name eth0 netns "
                    + holder.process().pid());
            shellOn(
                    host,
                    "ip link set lo up; ip link set eth0 up; ip address add " + address(host) + "/24 dev eth0; nft 'add"
                            + " table ip faults; add chain ip faults input { type filter hook input priority 0; }'");
        }
    }

    static String address(int host) {
        return "10.77.0." + host;
    }

    /** Makes a command run on a host. */
    ProcessBuilder on(int host, ProcessBuilder builder) {
        String pid = Long.toString(holders.get(host - 1).process().pid());
        builder.command().addAll(0, List.of("nsenter", "--target", pid, "--net"));
        return builder;
    }

    /** Has each of {@code receivers} drop whatever comes from {@code senders}. The other way stays open. */
    void block(List<Integer> senders, List<Integer> receivers) {
        String sources = senders.stream().map(Network::address).collect(Collectors.joining(", "));
        receivers.forEach(host -> shellOn(host, "nft 'add rule ip faults input ip saddr { " + sources + " } drop'"));
    }

    /** Has a host drop what it gets on one port of the hub's, which its clients do not use. */
    void blockHubPort(int host, int port) {
        shellOn(host, "nft add rule ip faults input ip saddr " + address(HUB) + " tcp sport " + port + " drop");
    }

    void split(List<Integer> some, List<Integer> others) {
        block(some, others);
        block(others, some);
    }

    /** Limits what each host sends, to a rate such as {@code 80mbit}. Returns false if the kernel cannot. */
    boolean slowTo(String rate) {
        return everyHost("tc qdisc add dev eth0 root tbf rate " + rate + " burst 64kb latency 50ms");
    }

    void unslow() {
        everyHost("tc qdisc del dev eth0 root");
    }

    private boolean everyHost(String script) {
        return IntStream.rangeClosed(1, holders.size()).allMatch(host -> {
            try (Program program = Program.start(on(host, new ProcessBuilder("sh", "-ec", script)))) {
                return program.awaitExit() == 0;
            }
        });
    }

    void heal() {
        IntStream.rangeClosed(1, holders.size()).forEach(host -> shellOn(host, "nft flush chain ip faults input"));
    }

    private void shellOn(int host, String script) {
        Program.run(on(host, new ProcessBuilder("sh", "-ec", script)));
    }

    private static String shell(String script) {
        return Program.run(new ProcessBuilder("sh", "-ec", script));
    }

    @Override
    public void close() {
        holders.forEach(Program::close);
    }
}
