package dev.ringway.formats.map;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.Tree;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import dev.ringway.plan.SlotTable;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;

/**
 * A slot table as the field {@code table}. Each node with weight has a line of the runs that it
 * owns, such as {@code "a" : "0-99:1,2 100:2,1"}. After the colon come the further replicas, numbered from 0 in the
 * order of the names' UTF-8 bytes, which is the order of the lines.
 */
final class SlotTableJson {
    private static final Pattern RUN = Pattern.compile("([0-9]{1,5})(?:-([0-9]{1,5}))?(?::([0-9,]{1,100}))?");
    private static final int UNSET = -1;

    private final Topology nodes;
    private final int replicas;
    private final int[] byName;
    private final int[] holders;

    private SlotTableJson(Topology nodes, int replicas) {
        this.nodes = nodes;
        this.replicas = replicas;
        byName = nodes.activeByName();
        holders = new int[SLOTS * replicas];
        Arrays.fill(holders, UNSET);
    }

    /** Reads exactly the table that was stored. It never plans, so no later planner can move stored keys. */
    static SlotTable read(Tree table, Topology nodes, int replicas) {
        return new SlotTableJson(nodes, replicas).read(table);
    }

    private SlotTable read(Tree lines) {
        lines.fields().forEach((name, line) -> {
            int owner = nodes.indexOf(name);
            if (owner < 0 || !nodes.node(owner).isActive()) {
                throw line.error("the table has " + InputException.quote(name) + ", which is not a node with weight");
            }
        });
        for (int owner : byName) {
            lines.field(nodes.node(owner).name());
        }
        lines.fields().forEach((name, line) -> {
            for (String run : line.text().split(" ", -1)) {
                if (!run.isEmpty()) {
                    readRun(line, nodes.indexOf(name), run);
                }
            }
        });
        for (int slot = 0; slot < SLOTS; slot++) {
            if (holders[slot * replicas] == UNSET) {
                throw lines.error("no node of the table owns slot " + slot);
            }
        }
        try {
            return SlotTable.of(nodes, replicas, holders);
        } catch (PlacementException e) {
            throw e.node().flatMap(lines::optional).orElse(lines).error(String.valueOf(e.getMessage()));
        }
    }

    private void readRun(Tree line, int owner, String run) {
        Matcher parts = RUN.matcher(run);
        if (!parts.matches()) {
            throw line.error(InputException.quote(run) + " is not a run of slots, such as 0-99 or 0-99:1,2");
        }
        int first = Integer.parseInt(parts.group(1));
        int last = parts.group(2) == null ? first : Integer.parseInt(parts.group(2));
        if (last < first || last >= SLOTS) {
            throw line.error(InputException.quote(run) + " is not a range of the slots from 0 to " + (SLOTS - 1));
        }
        String[] others =
                parts.group(3) == null ? new String[0] : parts.group(3).split(",", -1);
        if (others.length + 1 != replicas) {
            throw line.error(
                    InputException.quote(run) + " has " + (others.length + 1) + " replicas instead of " + replicas);
        }
        int[] row = new int[replicas];
        row[0] = owner;
        for (int rank = 1; rank < replicas; rank++) {
            String number = others[rank - 1];
            if (number.isEmpty() || number.length() > 5 || Integer.parseInt(number) >= byName.length) {
                throw line.error(InputException.quote(run) + " must number nodes from 0 to " + (byName.length - 1));
            }
            row[rank] = byName[Integer.parseInt(number)];
        }
        for (int slot = first; slot <= last; slot++) {
            if (holders[slot * replicas] != UNSET) {
                throw line.error("slot " + slot + " already belongs to " + nodes.node(holders[slot * replicas]));
            }
            System.arraycopy(row, 0, holders, slot * replicas, replicas);
        }
    }

    static void write(JsonGenerator json, SlotTable table) {
        Topology nodes = table.topology();
        int[] numbers = numbers(nodes);
        StringJoiner[] lines = new StringJoiner[nodes.size()];
        Arrays.setAll(lines, node -> new StringJoiner(" "));
        for (SlotTable.Run run : table.runs()) {
            int slot = run.slots().first();
            StringBuilder text = new StringBuilder(run.slots().toString());
            for (int rank = 1; rank < table.defaultReplicas(); rank++) {
                text.append(rank == 1 ? ':' : ',').append(numbers[table.replicaIndexOf(slot, rank)]);
            }
            lines[table.replicaIndexOf(slot, 0)].add(text);
        }
        json.writeObjectPropertyStart("table");
        for (int node : nodes.activeByName()) {
            json.writeStringProperty(nodes.node(node).name(), lines[node].toString());
        }
        json.writeEndObject();
    }

    private static int[] numbers(Topology nodes) {
        int[] byName = nodes.activeByName();
        int[] numbers = new int[nodes.size()];
        for (int number = 0; number < byName.length; number++) {
            numbers[byName[number]] = number;
        }
        return numbers;
    }
}
