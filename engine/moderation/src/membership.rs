//! Decides which packages belong to a campaign, and on which of them the evidence supports a
//! verdict.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::signs::Sign;
use crate::{Case, CaseId, Cases, Level, Mark, Usage};

/// How a package belongs to a campaign.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    /// Whether the evidence supports a verdict on the package.
    pub(crate) is_supported: bool,
    /// Whether the package is a copy that adds one of the signs.
    pub(crate) has_added: bool,
}

/// What ties one package to a campaign.
#[derive(Debug, Clone, Copy, Default)]
struct Ties {
    is_flagged: bool,
    has_added: bool,
    /// The package sends the reader to one of the campaign's links, or contacts such a link.
    uses_link: bool,
    /// The package has a line or a file of the campaign.
    has_text: bool,
    /// The package has the first sign, or a sign that most founders have.
    has_main_sign: bool,
    /// The package's publisher has another package with a main sign among the founders.
    shares_account: bool,
}

/// What a campaign as a whole rests on.
#[derive(Debug, Clone, Copy)]
enum CampaignBasis {
    /// Most members have a hostile finding that points at a sign.
    Findings,
    /// Copies gain a link that the reader is sent to.
    AddedDownload,
    /// Copies gain only text or a mention, as they do from a mirror's footer.
    AddedText,
}

/// The members of a campaign. `claim` says whether a package is in no other campaign, and keeps it
/// from joining another.
pub(crate) fn find(
    cases: &Cases,
    signs: &[&Sign<'_>],
    founders: &BTreeSet<CaseId>,
    mut claim: impl FnMut(CaseId) -> bool,
) -> BTreeMap<CaseId, Member> {
    let mut ties_by_case = ties(cases, signs, founders);
    ties_by_case.retain(|&id, ties| {
        founders.contains(&id) || (ties.make_a_member(&cases[id]) && claim(id))
    });
    let basis =
        if 2 * ties_by_case.values().filter(|ties| ties.is_flagged).count() > ties_by_case.len() {
            CampaignBasis::Findings
        } else if ties_by_case.values().any(|ties| ties.has_added && ties.uses_link) {
            CampaignBasis::AddedDownload
        } else {
            CampaignBasis::AddedText
        };
    let member = |id: CaseId, ties: Ties| Member {
        is_supported: ties.support_a_verdict(&cases[id], basis),
        has_added: ties.has_added,
    };
    ties_by_case.into_iter().map(|(id, ties)| (id, member(id, ties))).collect()
}

impl Ties {
    fn make_a_member(self, case: &Case) -> bool {
        (self.uses_link && !case.assessment.discusses_attacks)
            || (self.has_text && self.shares_account)
    }

    fn support_a_verdict(self, case: &Case, basis: CampaignBasis) -> bool {
        // A member can copy a stranger's false alarm, and a scanner can quote the dropper.
        let may_be_a_bystander = !self.has_main_sign || case.assessment.discusses_attacks;
        if may_be_a_bystander && !self.shares_account {
            return false;
        }
        if self.is_flagged {
            return true;
        }
        match basis {
            // The rules saw the same thing in this package and did not take it for an attack, so
            // more evidence is needed.
            CampaignBasis::Findings => {
                (self.shares_account && (self.has_added || self.uses_link))
                    || (self.uses_link && case.assessment.level == Level::Hostile)
            }
            CampaignBasis::AddedDownload => {
                self.has_added || (self.uses_link && (self.has_text || self.shares_account))
            }
            CampaignBasis::AddedText => false,
        }
    }
}

/// The ties of every package that has one of the signs.
fn ties(cases: &Cases, signs: &[&Sign<'_>], founders: &BTreeSet<CaseId>) -> BTreeMap<CaseId, Ties> {
    let mut ties_by_case: BTreeMap<CaseId, Ties> = BTreeMap::new();
    for (rank, sign) in signs.iter().enumerate() {
        let among_founders = sign.holders.iter().filter(|holder| founders.contains(&holder.id));
        let is_main = rank == 0 || 2 * among_founders.count() > founders.len();
        for holder in &sign.holders {
            let is_founder = founders.contains(&holder.id);
            // A package that is flagged and yet no founder is the original of many copies, which
            // share its false alarm.
            if holder.is_flagged && !is_founder {
                continue;
            }
            let ties = ties_by_case.entry(holder.id).or_default();
            ties.is_flagged |= holder.is_flagged;
            ties.has_added |= holder.has_added && is_founder;
            ties.uses_link |= holder.usage >= Usage::Contact;
            ties.has_text |= matches!(sign.mark, Mark::Line(_) | Mark::File(_));
            ties.has_main_sign |= is_main;
        }
    }
    let is_in_the_core = |id: &CaseId, ties: &Ties| ties.has_main_sign && founders.contains(id);
    let mut core_packages_by_account: HashMap<&str, usize> = HashMap::new();
    for (&id, _) in ties_by_case.iter().filter(|(id, ties)| is_in_the_core(id, ties)) {
        *core_packages_by_account.entry(cases[id].account()).or_default() += 1;
    }
    for (id, ties) in &mut ties_by_case {
        let of_its_account =
            core_packages_by_account.get(cases[*id].account()).copied().unwrap_or(0);
        ties.shares_account = of_its_account > usize::from(is_in_the_core(id, ties));
    }
    ties_by_case
}
