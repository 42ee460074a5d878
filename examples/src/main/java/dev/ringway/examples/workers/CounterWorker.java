package dev.ringway.examples.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.membership.home.Home;
import dev.ringway.router.Keys;
import dev.ringway.router.Verdict;
import dev.ringway.router.Worker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * One worker: {@code CounterWorker WHERE NAME PORT FOLDER}. It counts requests by key in memory, which is right only
 * while no other worker counts the same key.
 *
 * <p>A request is the line {@code EPOCH KEY}. The reply is {@code OK COUNT}, {@code MOVED ADDRESS EPOCH}, {@code WAIT}
 * or {@code ERROR CAUSE}. It runs until its standard input ends.
 */
public final class CounterWorker implements Worker.Listener {
    private final Ledger ledger;
    private final Map<String, Long> counts = new HashMap<>();

    private CounterWorker(Ledger ledger) {
        this.ledger = ledger;
    }

    public static void main(String[] args) throws IOException {
        CounterWorker counter = new CounterWorker(new Ledger(Path.of(args[3])));
        try (ServerSocket server = new ServerSocket(Integer.parseInt(args[2]), 50, InetAddress.getLoopbackAddress());
                Home home = Home.open(args[0]);
                Worker worker = Worker.start(home, args[1], counter)) {
            background(() -> {
                while (true) {
                    Socket client = server.accept();
                    background(() -> counter.serve(worker, client));
                }
            });
            System.out.println(server.getLocalPort());
            System.in.readAllBytes();
        }
    }

    private void serve(Worker worker, Socket client) throws IOException {
        try (client) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] request = line.split(" ", 2);
                String reply = line.matches("\\d{1,18} .{1,30}")
                        ? answer(worker, request[1], Long.parseLong(request[0]))
                        : "ERROR send EPOCH KEY";
                client.getOutputStream().write((reply + "\n").getBytes(UTF_8));
            }
        }
    }

    private String answer(Worker worker, String key, long callerEpoch) {
        try (Verdict verdict = worker.admit(key, callerEpoch)) {
            if (verdict instanceof Verdict.Serve serve) {
                return "OK " + increment(key, serve.epoch());
            }
            return verdict instanceof Verdict.Redirect moved
                    ? "MOVED " + moved.owner().address() + " " + moved.epoch()
                    : "WAIT";
        } catch (IOException e) {
            return "ERROR " + e.getMessage();
        }
    }

    private synchronized long increment(String key, long token) throws IOException {
        long count = ledger.update(key, token, stored -> counts.getOrDefault(key, stored) + 1);
        counts.put(key, count);
        return count;
    }

    @Override
    public void gained(Keys keys, long epoch) {
        // Each count is read from the ledger on its key's first request.
    }

    @Override
    public synchronized void lost(Keys keys, long epoch) {
        counts.keySet().removeIf(keys::contains);
    }

    private interface Job {
        void run() throws IOException;
    }

    private static void background(Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (IOException e) {
                // The socket was closed.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
