@import dev.ringway.report.html.HtmlRenderer
@import dev.ringway.report.page.Block
@import dev.ringway.report.page.Words
@param Block.Table table
!{int count = table.rows().size();}
<section>
  <h2>${table.heading()}</h2>
  @template.rows(table, HtmlRenderer.OPEN_ROWS)
  @if(count > HtmlRenderer.OPEN_ROWS)
    <details>
      @if(count > HtmlRenderer.MOST_ROWS)
        <summary>Show the main ${Words.count(HtmlRenderer.MOST_ROWS)} of ${Words.count(count)} rows; --json has them all</summary>
      @else
        <summary>Show all ${Words.count(count)} rows</summary>
      @endif
      @template.rows(table, HtmlRenderer.MOST_ROWS)
    </details>
  @endif
</section>
