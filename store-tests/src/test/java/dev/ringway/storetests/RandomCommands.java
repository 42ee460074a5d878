package dev.ringway.storetests;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Commands on a few keys of one slot, most of them sound. No deadline falls near the present. */
final class RandomCommands {
    /** A capital letter alone stands for an argument, and a star for up to three of what follows it. */
    private static final List<String> FORMS = List.of("""
            set K V|set K V|set K N|set K V *S|set K V *S|get K|get K|getset K V|getdel K|getex K *G|setnx K V|setex K T V\
            |psetex K P V|delifeq K V|append K V|strlen K|setrange K O V|getrange K I I|substr K I I|incr K|decr K\
            |incrby K N|decrby K N|incrbyfloat K D|incrbyfloat K D|mget K *K|mset K V *W|msetnx K V *W|msetex 1 K V *S\
            |msetex 2 K V K V *S|msetex I K V|lcs K K *L|hset K F V *U|hset K F V|hset K F N|hmset K F V *U|hsetnx K F V|hget K F\
            |hmget K F *F|hgetall K|hkeys K|hvals K|hlen K|hexists K F|hstrlen K F|hdel K F *F|hgetdel K fields 1 F\
            |hgetdel K fields I F *F|hincrby K F N|hincrbyfloat K F D|hscan K 0 *H|hscan K V|hrandfield K 0\
            |hrandfield K 9|hrandfield K 9 withvalues|hrandfield K x|expire K T *E|pexpire K P *E|expireat K A *E\
            |pexpireat K M *E|persist K|ttl K|expiretime K|pexpiretime K|pttl K|del K *K|unlink K|exists K *K|touch K *K\
            |type K|rename K K|renamenx K K|copy K K *C|restore K I V *R|multi|exec|exec|discard|watch K *K|unwatch|ping\
            |echo V""".split("\\|"));

    private final Random random;

    RandomCommands(long seed) {
        random = new Random(seed);
    }

    List<String> next() {
        List<String> command = new ArrayList<>();
        expand(FORMS.get(random.nextInt(FORMS.size())), command);
        int damage = random.nextInt(40);
        if (damage == 0 && command.size() > 1) {
            command.remove(command.size() - 1);
        } else if (damage == 1 && command.size() > 1) {
            command.add(key());
        }
        // With no count, the reply is a matter of chance.
        return command.get(0).equals("hrandfield") && command.size() == 2 ? next() : command;
    }

    private String key() {
        return "{t}" + pick("a|b|c|d");
    }

    private void expand(String form, List<String> into) {
        for (String word : form.split(" ", -1)) {
            for (int times = word.startsWith("*") ? random.nextInt(4) : 1; times > 0; times--) {
                add(word.startsWith("*") ? word.substring(1) : word, into);
            }
        }
    }

    private void add(String word, List<String> into) {
        switch (word) {
            case "K" -> into.add(key());
            case "F" -> into.add(pick("f|g|h|fg|10|"));
            case "V" -> into.add(pick("a|b|abcab|bcaba||1|-7|007|1.5| 1|\r\n\0\u00ff"));
            case "N" ->
                into.add(pick("0|1|-1|42|+1|-0|x||9223372036854775807|-9223372036854775808|9223372036854775808"));
            case "D" ->
                into.add(pick(
                        "0.1|0.2|-0.3|1e3|.5|5.|-1e-20|3.0e30|1e4932|1e5000|1e-5000|inf|-inf|nan|0x1.8p1|1 |1e|-0||"
                                + random.nextGaussian() * 1000));
            case "I" -> into.add(pick("0|1|2|3|-1|-2|-100|100|x"));
            case "O" -> into.add(pick("0|1|5|-1|x"));
            // Each relative time is new, so that no comparison hangs on a millisecond.
            case "T" -> into.add(pick("0|-1|x|9223372036854775807|" + span() + "|" + span() + "|" + span()));
            case "P" -> into.add(pick("0|-1|9223372036854775807|" + 1000 * span() + "|" + 1000 * span()));
            case "A" -> into.add(pick("0|1|-5|x|9223372036854776|99000000000|99100000000"));
            case "M" -> into.add(pick("0|1|-5|99000000000000|99100000000499|99100000000500"));
            case "S" -> expand(pick("nx|XX|get|keepttl|ifeq V|ex T|px P|exat A|pxat M|persist|ex"), into);
            case "G" -> expand(pick("persist|ex T|px P|exat A|pxat M|nx|keepttl"), into);
            case "E" -> expand(pick("nx|xx|GT|lt|bad"), into);
            case "W" -> expand("K V", into);
            case "U" -> expand("F V", into);
            case "L" -> expand(pick("len|idx|idx|withmatchlen|minmatchlen I"), into);
            case "C" -> expand(pick("replace|replace|db 0|db 99|db x|db"), into);
            case "R" -> expand(pick("replace|absttl|idletime I|freq I"), into);
            case "H" -> expand(pick("match Q|match Q|count I|novalues|type hash"), into);
            case "Q" -> into.add(pick("*|f*|?|[f-g]|[^f]*|*g|\\f|[|**|1?|[g-f]*"));
            default -> into.add(word);
        }
    }

    private long span() {
        return 1000L * (1 + random.nextInt(1_000_000));
    }

    private String pick(String choices) {
        String[] all = choices.split("\\|", -1);
        return all[random.nextInt(all.length)];
    }
}
