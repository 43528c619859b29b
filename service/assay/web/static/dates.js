// Only the browser knows its time zone. Days that are already in force keep the zone that they were given in.

const format = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});
for (const time of document.querySelectorAll("time[data-local]")) time.textContent = format.format(new Date(time.dateTime));

const { from, to, tz } = document.querySelector("form.finder")?.elements ?? {};
const zone = format.resolvedOptions().timeZone;
if (tz && zone !== "UTC") {
  if (![...tz.options].some((option) => option.value === zone)) tz.add(new Option(zone, zone));
  if (!from.defaultValue && !to.defaultValue) tz.value = zone;
}
