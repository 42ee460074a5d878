package dev.ringway.examples.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.router.Router;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;

/** Sends each request to its key's owner with the epoch, and does as the reply says. For one thread. */
final class CounterClient implements AutoCloseable {
    private final Router router;
    private final Map<String, Connection> connections = new HashMap<>();
    private int redirects;

    private record Connection(Socket socket, BufferedReader in) {}

    CounterClient(Router router) {
        this.router = router;
    }

    long increment(String key) throws IOException, InterruptedException {
        Router.Route route = router.route(key);
        String address = route.owner().address();
        String epoch = Long.toString(route.epoch());
        while (true) {
            String line = ask(address, epoch + " " + key);
            String[] reply = line.split(" ", -1);
            switch (reply[0]) {
                case "OK" -> {
                    return Long.parseLong(reply[1]);
                }
                case "MOVED" -> {
                    redirects++;
                    address = reply[1];
                    epoch = reply[2];
                }
                case "WAIT" -> Thread.sleep(2);
                default -> throw new IOException(address + ": " + line);
            }
        }
    }

    int redirects() {
        return redirects;
    }

    private String ask(String address, String request) throws IOException {
        Connection connection = connections.get(address);
        if (connection == null) {
            String[] parts = address.split(":", 2);
            Socket socket = new Socket(parts[0], Integer.parseInt(parts[1]));
            connection =
                    new Connection(socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)));
            connections.put(address, connection);
        }
        connection.socket.getOutputStream().write((request + "\n").getBytes(UTF_8));
        return String.valueOf(connection.in.readLine());
    }

    @Override
    public void close() throws IOException {
        for (Connection connection : connections.values()) {
            connection.socket.close();
        }
    }
}
