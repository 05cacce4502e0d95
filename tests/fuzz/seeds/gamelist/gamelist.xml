<?xml version="1.0" encoding="UTF-8"?>
<gameList>
	<!-- <game><path>./a.zip</path></game> -->
	<folder>
		<path>~/hacks</path>
	</folder>
	<game id="1">
		<path>./a.zip</path>
		<name>Café &amp; &#x30d1;<![CDATA[<2>]]></name>
		<marquee>./media/a.png</marquee>
		<releasedate>19800522T000000</releasedate>
	</game>
</gameList>
