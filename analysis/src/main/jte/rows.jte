@import dev.ringway.report.html.HtmlRenderer
@import dev.ringway.report.page.Block
@param Block.Table table
@param int most
!{double longest = table.longestBar();}
<div class="scroll"><table>
<thead><tr>
@for(Block.Column column : table.columns())
<th scope="col" class="${column.numeric() ? "number" : "text"}">${column.heading()}</th>
@endfor
@if(!table.barHeading().isEmpty())
<th scope="col" class="bars">${table.barHeading()}</th>
@endif
</tr></thead>
<tbody>
@for(Block.Row row : table.mostImportant(most))
<tr>
@for(int i = 0; i < row.cells().size(); i++)
<td class="${table.columns().get(i).numeric() ? "number" : "text"}">${row.cells().get(i)}</td>
@endfor
@if(!table.barHeading().isEmpty())
<td><div class="bar"><span class="kept" style="${HtmlRenderer.keptStyle(row.bar(), longest)}"></span>
@if(row.bar().value() > row.bar().earlier())
<span class="gained" title="gained" style="${HtmlRenderer.changedStyle(row.bar(), longest)}"></span>
@elseif(row.bar().value() < row.bar().earlier())
<span class="lost" title="lost" style="${HtmlRenderer.changedStyle(row.bar(), longest)}"></span>
@endif
</div></td>
@endif
</tr>
@endfor
</tbody>
</table></div>
