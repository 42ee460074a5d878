package dev.ringway.formats.map;

import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.Roster.Run;
import dev.ringway.cluster.Roster.Seat;
import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.Tree;
import dev.ringway.placement.PlacementException;
import dev.ringway.plan.SlotRange;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/**
 * A store's roster as JSON. To keep the map small, a run is one string such as {@code 0-99 e2 1,2,3 > 1,2,4@2}: the
 * slots, their epoch, their members, and the members that a handover leads to. A member's joined epoch follows an
 * {@code @} unless it is 1.
 */
final class RosterJson {
    private static final String SEAT = "\\d{1,18}(?:@\\d{1,9})?";
    private static final String SEATS = "(" + SEAT + "(?:," + SEAT + "){0,99})";
    private static final Pattern RUN =
            Pattern.compile("(\\d{1,5})-(\\d{1,5}) e(\\d{1,9}) " + SEATS + "(?: > " + SEATS + ")?");

    private RosterJson() {}

    static Roster read(Tree store) {
        store.allowOnly("last_id", "members", "slots", "change", "copied_bytes");
        try {
            return new Roster(
                    store.field("last_id").wholeNumber(1, Long.MAX_VALUE),
                    store.field("members").items().stream()
                            .map(RosterJson::readMember)
                            .toList(),
                    store.field("slots").items().stream()
                            .map(RosterJson::readRun)
                            .toList(),
                    store.optional("change").map(StoreChangeJson::read),
                    store.optional("copied_bytes")
                            .map(bytes -> bytes.wholeNumber(0, Long.MAX_VALUE))
                            .orElse(0L));
        } catch (PlacementException e) {
            throw store.error(String.valueOf(e.getMessage()));
        }
    }

    private static Member readMember(Tree member) {
        member.allowOnly("id", "name", "address", "disk");
        return new Member(
                member.field("id").wholeNumber(1, Long.MAX_VALUE),
                InputException.printable(member.field("name").text()),
                InputException.printable(member.field("address").text()),
                member.field("disk").text());
    }

    private static Run readRun(Tree text) {
        Matcher run = RUN.matcher(text.text());
        if (!run.matches()) {
            throw text.error("a run of slots must look like 0-99 e1 1,2,3");
        }
        try {
            return new Run(
                    new SlotRange(Integer.parseInt(run.group(1)), Integer.parseInt(run.group(2))),
                    Long.parseLong(run.group(3)),
                    readSeats(run.group(4)),
                    run.group(5) == null ? List.of() : readSeats(run.group(5)));
        } catch (IllegalArgumentException e) {
            throw text.error(String.valueOf(e.getMessage()));
        }
    }

    private static List<Seat> readSeats(String seats) {
        return Stream.of(seats.split(","))
                .map(seat -> (seat + "@1").split("@"))
                .map(parts -> new Seat(Long.parseLong(parts[0]), Long.parseLong(parts[1])))
                .toList();
    }

    static void write(JsonGenerator json, Roster roster) {
        json.writeStartObject();
        json.writeNumberProperty("last_id", roster.lastId());
        roster.change().ifPresent(change -> StoreChangeJson.write(json.writeName("change"), change));
        if (roster.copiedBytes() > 0) {
            json.writeNumberProperty("copied_bytes", roster.copiedBytes());
        }
        json.writeArrayPropertyStart("members");
        for (Member member : roster.members()) {
            json.writeStartObject();
            json.writeNumberProperty("id", member.id());
            json.writeStringProperty("name", member.name());
            json.writeStringProperty("address", member.address());
            json.writeStringProperty("disk", member.disk());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayPropertyStart("slots");
        for (Run run : roster.runs()) {
            json.writeString(run.slots().first() + "-" + run.slots().last() + " e" + run.epoch() + " "
                    + text(run.replicas()) + (run.next().isEmpty() ? "" : " > " + text(run.next())));
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static String text(List<Seat> seats) {
        return seats.stream()
                .map(seat -> seat.member() + (seat.joinedEpoch() == 1 ? "" : "@" + seat.joinedEpoch()))
                .collect(Collectors.joining(","));
    }
}
