#include "shell/loan.h"

#include "base/log.h"
#include "base/timer.h"
#include "ipc/lease_socket.h"
#include "output/spare.h"
#include "shell/shell.h"
#include "sound/sound.h"

/* Long enough for an emulator to load a game before it opens the card. */
#define UNUSED_SECONDS 30
#define LOOK_PERIOD NS_PER_SECOND

static struct output_backend *backend_of(const struct shell_group *group)
{
	return screen_group_backend(group->server->screens);
}

static struct output_slot *slot_of(const struct loan *loan)
{
	return loan->screen ? screen_slot(loan->screen) : &loan->spare->slot;
}

const char *loan_name(const struct loan *loan)
{
	return loan->screen ? screen_name(loan->screen) : loan->spare->name;
}

/* A card has one master, so all screens go with it that are on it, or have come to be. */
static enum output_loan loan_for(const struct loan *loan, const struct output_slot *slot)
{
	if (!loan_is_on(loan))
		return LOAN_NONE;
	if (!loan->is_whole_card)
		return slot == slot_of(loan) ? LOAN_LEASE : LOAN_NONE;
	return slot == slot_of(loan) || output_slots_share_card(slot, slot_of(loan)) ? LOAN_CARD
	                                                                             : LOAN_NONE;
}

/* The program on the main screen, or on the one beside a marquee, needs the sound card too. */
static bool is_sound_lent(const struct shell_group *group)
{
	struct screen *screen = screen_next(group->server->screens, NULL);
	return group->loan.spare || loan_for(&group->loan, screen_slot(screen)) != LOAN_NONE ||
	       screen_stats(screen).state == SCREEN_BUSY;
}

static void apply_to_outputs(struct shell_group *group)
{
	const struct loan *loan = &group->loan;
	sound_set_lent(group->server->sound, is_sound_lent(group));
	if (loan->spare)
		spare_set_loan(loan->spare, loan_for(loan, &loan->spare->slot));
	shell_for_each(shell, group)
		screen_set_loan(shell->screen, loan_for(loan, screen_slot(shell->screen)));
	players_update(&group->players);
}

void loan_apply(struct shell_group *group)
{
	if (group->changed)
		group->changed(group->data);
	apply_to_outputs(group);
}

int64_t loan_due(const struct loan *loan)
{
	return loan->is_detached ? loan->last_use + UNUSED_SECONDS * NS_PER_SECOND : NEVER;
}

void loan_expire(struct shell_group *group)
{
	struct loan *loan = &group->loan;
	if (!loan->is_detached)
		return;
	int64_t now = scene_clock_now(group->server->clock);
	if (output_slot_was_visited(slot_of(loan)) || loan->asker ||
	    process_is_running(&loan->script))
		loan->last_use = now;
	if (now < loan_due(loan))
		return;
	loan->last_use = now;
	if (output_slot_reclaim(slot_of(loan))) {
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

void loan_begin(struct shell_group *group, struct screen *screen, uint64_t asker, bool is_detached)
{
	log_info("lending the output \"%s\"", screen_name(screen));
	group->loan = (struct loan){
		.screen = screen, .asker = asker, .is_whole_card = true, .is_detached = is_detached
	};
	if (is_detached) {
		group->loan.timer = add_timer(group->server->loop, handle_timer, group);
		start_timer(group->loan.timer, LOOK_PERIOD);
	}
	/* Any are from before a restart, and would be of no use without their master. */
	output_backend_revoke_leases(backend_of(group));
	loan_apply(group);
}

static void narrow_to_lease(void *data)
{
	struct shell_group *group = data;
	group->loan.is_whole_card = false;
	loan_apply(group);
}

/* As with a card's master, a program that has the output keeps it from later ones. */
static int open_lease(void *data, dev_t card)
{
	struct shell_group *group = data;
	struct loan *loan = &group->loan;
	if (output_backend_has_lessees(backend_of(group)))
		return -1;
	if (loan->is_whole_card)
		narrow_to_lease(group);
	struct error error = { 0 };
	int lease = loan->screen ? screen_lease(loan->screen, card, &error)
	                         : spare_lease(loan->spare, card, &error);
	if (lease < 0 && error.message[0])
		log_client("cannot lease the output \"%s\": %s", loan_name(loan), error.message);
	return lease;
}

static bool widen_to_card(void *data, const char *reason)
{
	struct shell_group *group = data;
	if (output_backend_has_lessees(backend_of(group)))
		return false;
	if (!group->loan.is_whole_card)
		log_client("%s, so it gets the whole card, whose other outputs stand still",
		           reason);
	group->loan.is_whole_card = true;
	loan_apply(group);
	return true;
}

/* A daemon that has only a marquee leases the screen that a program would have chosen alone. */
static bool choose_output(struct loan *loan, struct shell_group *group, const char *name,
                          struct error *error)
{
	const struct screen_group *screens = group->server->screens;
	struct screen *screen = screen_find(screens, name, error);
	char before[32];
	if (!name && backend_of(group)->is_marquee && screen_slot(screen)->wants_card)
		name = "auto";
	else if (!name && !screen_next(screens, screen) && screen_find_spare_before(screen, before))
		name = before;
	else if (screen || !spare_exists(name))
		return (loan->screen = screen);
	loan->spare = spare_create(backend_of(group), name);
	return true;
}

bool loan_begin_lease(struct shell_group *group, const char *output, uint64_t asker, int listener,
                      const char *token, struct error *error)
{
	static const struct lease_handlers handlers = { open_lease, widen_to_card,
		                                        narrow_to_lease };
	struct loan *loan = &group->loan;
	loan->asker = asker;
	loan->leases =
		lease_socket_create(group->server->loop, listener, token, &handlers, group, error);
	if (!loan->leases || !choose_output(loan, group, output, error)) {
		loan_finish(loan);
		return false;
	}
	log_info("leasing the output \"%s\"", loan_name(loan));
	/* A program that took no lease may have had the card since before our start. */
	struct screen *screen =
		loan->screen ? loan->screen : screen_next(group->server->screens, NULL);
	loan->is_whole_card = screen_stats(screen).state == SCREEN_BUSY &&
	                      !output_backend_has_lessees(backend_of(group));
	output_backend_set_leasing(backend_of(group), true);
	loan_apply(group);
	return true;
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
	lease_socket_destroy(loan->leases);
	spare_destroy(loan->spare);
	process_forget(&loan->script);
	sd_event_source_disable_unref(loan->timer);
	*loan = (struct loan){ 0 };
}

void loan_end(struct shell_group *group)
{
	if (!loan_is_on(&group->loan))
		return;
	log_info("taking back the output \"%s\"", loan_name(&group->loan));
	output_backend_revoke_leases(backend_of(group));
	output_backend_set_leasing(backend_of(group), false);
	loan_finish(&group->loan);
	apply_to_outputs(group); /* first, since the controls follow the screens */
	loan_apply(group);
}
