package dev.ringway.bench.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;

/** A running store of three nodes. */
interface Contender extends AutoCloseable {
    String name();

    /** Offers load until the tally is over. A refused request is an error. */
    void run(Tally tally);

    List<Long> pids();

    @Override
    void close();

    /** Returns the most memory that any node has had resident. */
    default double peakMebibytes() {
        return pids().stream().mapToLong(Contender::peakKibibytes).max().orElseThrow() / 1024.0;
    }

    private static long peakKibibytes(long pid) {
        try (Stream<String> status = Files.lines(Path.of("/proc/" + pid + "/status"))) {
            return status.filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Keeps the load's number of requests in flight through a client that multiplexes its own connections. */
    static void keepInFlight(Tally tally, Function<byte[], CompletionStage<?>> request) {
        CompletableFuture.allOf(Stream.generate(CompletableFuture<Void>::new)
                        .limit(tally.load.inFlight())
                        .peek(done -> repeat(tally, request, done))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures reach the future given.
    private static void repeat(
            Tally tally, Function<byte[], CompletionStage<?>> request, CompletableFuture<Void> done) {
        long sentAt = System.nanoTime();
        request.apply(tally.nextKey()).whenComplete((reply, failure) -> {
            if (failure != null) {
                done.completeExceptionally(failure);
                return;
            }
            tally.answered(1, sentAt);
            if (tally.isOver()) {
                done.complete(null);
            } else {
                repeat(tally, request, done);
            }
        });
    }
}
