#include "shell/loan.h"

#include "base/log.h"
#include "base/timer.h"

/* Long enough for an emulator to load a game before it opens the card. */
#define UNUSED_SECONDS 30
#define LOOK_PERIOD NS_PER_SECOND

/* A card has one master, so every screen is lent that is on the loan's card, or has come to be. */
static void cover_card(struct shell_group *group, const struct shell *asked)
{
	shell_for_each(shell, group) {
		if (shell == asked || screen_shares_card(shell->screen, asked->screen)) {
			shell->is_lent = true;
			screen_set_lent(shell->screen, true);
		}
	}
}

void loan_apply(struct shell_group *group)
{
	if (group->changed)
		group->changed(group->data);
	if (group->loan.shell)
		cover_card(group, group->loan.shell);
}

void loan_expire(struct shell_group *group)
{
	struct loan *loan = &group->loan;
	if (!loan->is_detached)
		return;
	int64_t now = scene_clock_now(group->server->clock);
	if (screen_was_visited(loan->shell->screen) || loan->asker ||
	    process_is_running(&loan->script))
		loan->last_use = now;
	if (now - loan->last_use < UNUSED_SECONDS * NS_PER_SECOND)
		return;
	loan->last_use = now;
	if (screen_reclaim(loan->shell->screen)) {
		log_info("nothing has used the lent display for %d s", UNUSED_SECONDS);
		loan_end(group);
	}
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *group)
{
	start_timer(timer, LOOK_PERIOD);
	loan_expire(group);
	return 0;
}

void loan_begin(struct shell *shell, uint64_t asker, bool is_detached)
{
	struct shell_group *group = shell->group;
	log_info("lending the output \"%s\"", screen_name(shell->screen));
	group->loan = (struct loan){ .shell = shell, .asker = asker, .is_detached = is_detached };
	if (is_detached) {
		group->loan.timer = add_timer(group->server->loop, handle_timer, group);
		start_timer(group->loan.timer, LOOK_PERIOD);
	}
	loan_apply(group);
}

void loan_renew(struct shell_group *group, uint64_t asker, int script)
{
	struct loan *loan = &group->loan;
	loan->asker = asker;
	loan->last_use = scene_clock_now(group->server->clock);
	process_follow(&loan->script, script);
}

void loan_session_closed(struct shell_group *group, uint64_t serial)
{
	if (group->loan.asker != serial)
		return;
	group->loan.asker = 0;
	if (!group->loan.is_detached)
		loan_end(group);
}

void loan_finish(struct loan *loan)
{
	process_forget(&loan->script);
	sd_event_source_disable_unref(loan->timer);
	*loan = (struct loan){ 0 };
}

void loan_end(struct shell_group *group)
{
	if (!group->loan.shell)
		return;
	log_info("taking back the output \"%s\"", screen_name(group->loan.shell->screen));
	loan_finish(&group->loan);
	shell_for_each(shell, group) {
		if (shell->is_lent)
			screen_set_lent(shell->screen, false);
		shell->is_lent = false;
	}
	loan_apply(group);
}
