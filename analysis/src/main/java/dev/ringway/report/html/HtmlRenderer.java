package dev.ringway.report.html;

import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import dev.ringway.report.page.Words;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.Map;
import java.util.UUID;

/** Sets a page as one file that needs no network and runs no script. The templates escape every text. */
public final class HtmlRenderer {
    /** The rows of a table that show at first. */
    public static final int OPEN_ROWS = 16;

    /** The rows that show on request. */
    public static final int MOST_ROWS = 2000;

    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(
            null, ContentType.Html, HtmlRenderer.class.getClassLoader(), "dev.ringway.report.templates");

    private HtmlRenderer() {}

    public static String render(Page page) {
        return render(page, "");
    }

    /** Sets a page for a server. Its one script fetches it again every two seconds, and says so when that fails. */
    public static String renderLive(Page page) {
        return render(page, UUID.randomUUID().toString());
    }

    private static String render(Page page, String nonce) {
        StringOutput html = new StringOutput();
        TEMPLATES.render("page.jte", Map.of("page", page, "nonce", nonce), html);
        return html.toString();
    }

    /** Returns the inline style of the part of a bar that stays. */
    public static String keptStyle(Block.Bar bar, double longest) {
        return width(Math.min(bar.earlier(), bar.value()), longest);
    }

    /** Returns the inline style of the part of a bar that comes or goes. */
    public static String changedStyle(Block.Bar bar, double longest) {
        return width(Math.abs(bar.value() - bar.earlier()), longest);
    }

    private static String width(double length, double longest) {
        return "width:" + Words.fixed(longest > 0 ? 100 * length / longest : 0, 1) + "%";
    }
}
