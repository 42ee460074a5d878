package dev.ringway.net.frontend;

import dev.ringway.net.command.Errors;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Answers {@code CLIENT LIST} and {@code CLIENT KILL}, which choose among a listener's clients by the same filters. */
final class ClientList {
    private static final int MOST_ARGUMENTS = 100;

    private ClientList() {}

    static void answer(RespFrontend asker, Request request, RespWriter out) {
        boolean kills = request.is(1, "kill");
        boolean byAddressAlone = kills && request.count() == 3;
        boolean skipsAsker = kills && !byAddressAlone;
        Predicate<Session> chosen =
                session -> !byAddressAlone || session.address().equals(request.excerpt(2));
        if (!byAddressAlone && (request.count() % 2 != 0 || request.count() > MOST_ARGUMENTS)) {
            out.error(Errors.SYNTAX);
            return;
        }
        for (int at = 2; at + 1 < request.count(); at += 2) {
            String value = request.excerpt(at + 1);
            switch (request.excerpt(at).toLowerCase(Locale.ROOT)) {
                case "id" ->
                    chosen = chosen.and(session -> Long.toString(session.id()).equals(value));
                case "addr" -> chosen = chosen.and(session -> session.address().equals(value));
                case "type" -> chosen = chosen.and(session -> value.equalsIgnoreCase("normal"));
                case "skipme" -> skipsAsker = !value.equalsIgnoreCase("no");
                default -> {
                    out.error("ERR Ringway chooses clients only by ID, ADDR, TYPE and SKIPME");
                    return;
                }
            }
        }
        Predicate<Session> filter = skipsAsker ? chosen.and(session -> !session.equals(asker.session)) : chosen;
        List<RespFrontend> found = asker.clients().all().stream()
                .filter(RespFrontend.class::isInstance)
                .map(RespFrontend.class::cast)
                .filter(client -> filter.test(client.session))
                .sorted(Comparator.comparingLong(client -> client.session.id()))
                .toList();
        if (!kills) {
            out.verbatim(found.stream().map(client -> client.session.describe()).collect(Collectors.joining()));
            return;
        }
        found.forEach(client -> client.loop().execute(client.equals(asker) ? client::end : client::close));
        if (!byAddressAlone) {
            out.integer(found.size());
        } else if (found.isEmpty()) {
            out.error("ERR No such client");
        } else {
            out.ok();
        }
    }
}
