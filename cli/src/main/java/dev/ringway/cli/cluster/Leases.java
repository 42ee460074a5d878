package dev.ringway.cli.cluster;

import dev.ringway.cli.common.Console;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.membership.Cluster;
import dev.ringway.net.transport.Address;
import dev.ringway.report.page.Words;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** ZooKeeper and etcd count a killed node as running until its lease ends. A command that repairs it waits for that. */
final class Leases {
    private static final Duration LONGEST = Duration.ofSeconds(25);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
    private static final int CONNECT_MILLIS = 2000;

    private Leases() {}

    /** Returns the state once none of the named nodes is both registered and silent, or the longest lease has passed. */
    static ClusterState outlast(ClusterCommand command, Cluster cluster, ClusterState state, List<String> names) {
        if (!command.where().contains("://")) {
            return state; // A registration beside a file ends with its process.
        }
        List<Member> silent = state.map().roster().stream()
                .flatMap(roster -> roster.members().stream())
                .filter(member -> names.contains(member.name()))
                .filter(member -> state.attendance().isRunning(member) && !listens(member))
                .toList();
        return silent.isEmpty() ? state : outlast(command.console, cluster, silent);
    }

    private static ClusterState outlast(Console console, Cluster cluster, List<Member> silent) {
        console.say("There is no answer from "
                + Words.list(silent.stream().map(Member::name).toList())
                + ". Waiting for the map's home to notice, which takes up to 15 s.");
        long began = System.nanoTime();
        while (true) {
            ClusterState state = cluster.state();
            if (silent.stream().noneMatch(state.attendance()::isRunning)
                    || System.nanoTime() - began > LONGEST.toNanos()) {
                return state;
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    private static boolean listens(Member member) {
        Address address = Address.parse(member.address());
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address.host(), address.port()), CONNECT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
