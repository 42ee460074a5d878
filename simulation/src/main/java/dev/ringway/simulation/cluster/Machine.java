package dev.ringway.simulation.cluster;

import dev.ringway.replication.Replicator;
import dev.ringway.replication.host.Network;
import dev.ringway.replication.host.Resources;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A computer with a disk and clocks of its own, which runs the protocol in turns as the server does. */
public final class Machine {
    private final Cluster cluster;
    private final World world;
    private final int index;
    private final List<Consumer<Replicator>> inbox = new ArrayList<>();
    private final Set<Task> tasks = new LinkedHashSet<>();
    private long member;
    private FakeDisk disk = new FakeDisk();
    private @Nullable Replicator node;
    private boolean turnDue;
    private long pausedUntil;
    private long diskStalledUntil;
    private long lastSyncEnd;
    private long maxSyncMicros = World.MILLI;
    private long wallOffset;
    private double clockRate = 1;
    private double monotonic;
    private long lastTurn;
    private long stopwatch;
    private Consumer<Throwable> onFault = fault -> {
        throw new IllegalStateException("a task threw", fault);
    };
    private LongSupplier nanosOfWork = () -> 0;

    Machine(Cluster cluster, int index) {
        this.cluster = cluster;
        this.index = index;
        world = cluster.world();
        member = cluster.enrol(this);
    }

    /** Starts the process, unless it runs. */
    public void start() {
        if (node != null) {
            return;
        }
        disk.attach(cluster::observe, this::sync);
        disk.harden(disk.commits());
        Network network = (to, bytes, length) -> cluster.network().send(this, to, Arrays.copyOf(bytes, length));
        Replicator started = new Replicator(member, cluster.settings(), resources(), disk, network, world.anyLong());
        node = started;
        cluster.map().tellAll(this);
        keepTicking(started);
    }

    private Resources resources() {
        return new Resources(1L << 30, () -> stopwatch += nanosOfWork.getAsLong(), fault -> onFault.accept(fault));
    }

    /** Sets how long each step of a task's work seems to take. */
    public void setNanosOfWork(LongSupplier nanos) {
        nanosOfWork = nanos;
    }

    /** Sets who is told of an exception that failed a task. Without that, one ends the simulation. */
    public void setOnFault(Consumer<Throwable> listener) {
        onFault = listener;
    }

    private void keepTicking(Replicator process) {
        if (node == process) {
            scheduleTurn();
            world.after(cluster.settings().heartbeatMillis() * World.MILLI / 2, () -> keepTicking(process));
        }
    }

    /** Ends the process. What it wrote is still in the operating system's cache, and not yet safe. */
    public void kill() {
        node = null;
        inbox.clear();
        pausedUntil = 0;
        List<Task> orphans = List.copyOf(tasks);
        tasks.clear();
        orphans.forEach(task -> task.finish(Outcome.UNKNOWN));
    }

    public void losePower() {
        disk.losePower(world);
        kill();
    }

    /** Loses the disk, so that the machine must come back as a new, empty member. */
    public void wipe() {
        kill();
        disk = new FakeDisk();
        member = cluster.enrol(this);
    }

    /** Puts an old copy of the disk back. It has forgotten promises, so it is worth no more than a wiped one. */
    public void restore(FakeDisk backup) {
        kill();
        disk = backup;
        wipe();
    }

    /** Stops the process and changes its disk behind its back. */
    public void swapDisk(FakeDisk other) {
        kill();
        disk = other;
    }

    public void pause(long micros) {
        pausedUntil = world.now() + micros;
    }

    public void stallDisk(long micros) {
        diskStalledUntil = world.now() + micros;
    }

    public void setMaxSyncMicros(long micros) {
        maxSyncMicros = micros;
    }

    public void skew(long wallOffsetMillis, double rate) {
        wallOffset = wallOffsetMillis;
        clockRate = rate;
    }

    /** Hands the process something to do in its next turn. It is lost if the process is not running. */
    public void post(Consumer<Replicator> input) {
        if (node != null) {
            inbox.add(input);
            scheduleTurn();
        }
    }

    /** Submits a task as a client would. If the process dies first, the outcome is unknown. */
    public void submit(Task task) {
        submit(task, 0);
    }

    public void submit(Task task, long client) {
        if (node == null) {
            world.after(World.MILLI, () -> task.finish(Outcome.UNAVAILABLE));
        } else {
            tasks.add(task);
            post(process -> process.submit(task, client));
        }
    }

    /** To be called by a submitted task when it finishes. */
    public void finished(Task task) {
        tasks.remove(task);
    }

    private void scheduleTurn() {
        if (!turnDue) {
            turnDue = true;
            world.after(Math.max(20 + world.below(100), pausedUntil - world.now()), this::turn);
        }
    }

    private void turn() {
        turnDue = false;
        Replicator process = node;
        if (process == null) {
            return;
        }
        if (pausedUntil > world.now()) {
            scheduleTurn();
            return;
        }
        monotonic += clockRate * (double) (world.now() - lastTurn) / World.MILLI;
        lastTurn = world.now();
        process.tick((long) monotonic, wall());
        List<Consumer<Replicator>> inputs = List.copyOf(inbox);
        inbox.clear();
        inputs.forEach(input -> input.accept(process));
        if (process.flush()) {
            scheduleTurn();
        }
    }

    private void sync(long ticket) {
        Replicator process = node;
        long commits = disk.commits();
        long end = Math.max(world.now(), diskStalledUntil) + world.around(100, maxSyncMicros);
        lastSyncEnd = Math.max(lastSyncEnd, end);
        world.after(lastSyncEnd - world.now(), () -> {
            if (node == process) {
                disk.harden(commits);
                post(running -> running.synced(ticket));
            }
        });
    }

    public long wall() {
        return 1_000_000 + world.now() / World.MILLI + wallOffset;
    }

    public int index() {
        return index;
    }

    public long member() {
        return member;
    }

    public FakeDisk disk() {
        return disk;
    }

    public boolean isRunning() {
        return node != null;
    }

    /** Returns the running process, to ask it questions. */
    public Replicator node() {
        return Objects.requireNonNull(node, "the machine is down");
    }

    @Override
    public String toString() {
        return "member " + member;
    }
}
